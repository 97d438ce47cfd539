"""The right answer, with a citation to a passage that doesn't support it."""

from preference.core.generation.builtin.context import Context, FactPair, Maker, may_answer
from preference.core.generation.builtin.index import Found
from preference.core.generation.builtin.shuffling import shuffled
from preference.core.generation.builtin.two_questions import ask_both, with_second_question
from preference.core.generation.tasks import Unfit
from preference.core.schemas import Defect, Margin


def wrong_citation(context: Context) -> list[FactPair]:
    context.need_passages()
    return _miscited(context, [context.home], context.ask(context.fact), Margin.MEDIUM)


def wrong_citation_in_one_of_two(context: Context) -> list[FactPair]:
    context.need_passages()
    both = with_second_question(context)
    return _miscited(context, both, ask_both(context, both), Margin.SMALL)


def _miscited(context: Context, answering: list[Found], request: str, margin: Margin) -> list[FactPair]:
    retrieved, home = context.retrieve(answering), context.home
    others = [
        n
        for n in retrieved.shown
        if n != home.position and not may_answer(context.index.passages[n], home.fact)
    ]
    if not others:
        raise Unfit("there is no other passage to cite")
    wrong = max(shuffled(others, context.rng), key=lambda n: context.balance.lead(retrieved.cite("", n)))
    said = {found: context.say(found.fact) for found in answering}
    chosen, rejected = (
        " ".join(
            retrieved.cite(text, cited if found == home else found.position) for found, text in said.items()
        )
        for cited in (home.position, wrong)
    )
    return [
        FactPair(
            home,
            retrieved,
            request,
            chosen,
            rejected,
            Defect.CITATION_MISMATCH,
            margin,
            "Cited another passage.",
        )
    ]


MAKERS = (
    Maker("wrong_citation", wrong_citation),
    Maker("wrong_citation_in_one_of_two", wrong_citation_in_one_of_two, repeats=7),
)
