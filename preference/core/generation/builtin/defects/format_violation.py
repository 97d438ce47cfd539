"""The right content in another layout than was asked for. The counterweight asks for that other one."""

from collections.abc import Mapping
from itertools import permutations

from preference.core.generation.builtin.context import Context, FactPair, Maker
from preference.core.generation.builtin.index import Found
from preference.core.generation.builtin.two_questions import ask_both, with_second_question
from preference.core.generation.tasks import Unfit
from preference.core.layouts import Layout, laid_out
from preference.core.schemas import Defect, Margin

_ORDERS = {
    Layout.PROSE: ("Answer in one paragraph.", "Reply in plain prose.", "Write your answer as running text."),
    Layout.BULLETS: (
        "Answer in bullet points.",
        "Give the answers as a bulleted list.",
        "Use bullet points.",
    ),
    Layout.NUMBERED: (
        "Answer in a numbered list.",
        "Give the answers as a numbered list.",
        "Use a numbered list.",
    ),
    Layout.JSON: ("Answer in JSON.", "Reply with valid JSON only.", "Return the answers as a JSON object."),
    Layout.TABLE: (
        "Answer in a table.",
        "Put the answers in a Markdown table.",
        "Format your reply as a table.",
    ),
}
_FOR_ONE = {
    Layout.PROSE: ("Reply in plain prose.", "Write your answer as running text."),
    Layout.JSON: ("Answer in JSON.", "Reply with valid JSON only.", "Return the answer as a JSON object."),
}


def wrong_layout(context: Context) -> list[FactPair]:
    both = with_second_question(context)
    return _couple(context, both, ask_both(context, both), _ORDERS)


def wrong_layout_of_one(context: Context) -> list[FactPair]:
    context.need_english()
    return _couple(context, [context.home], context.ask(context.fact), _FOR_ONE)


def _couple(
    context: Context, answering: list[Found], questions: str, orders: Mapping[Layout, tuple[str, ...]]
) -> list[FactPair]:
    retrieved = context.retrieve(answering)
    sentences = [retrieved.cite(context.say(found.fact), found.position) for found in answering]
    # A bar would end a table's cell.
    layouts = [layout for layout in orders if layout is not Layout.TABLE or "|" not in "".join(sentences)]
    texts = {layout: laid_out(sentences, layout) for layout in layouts}
    choices = list(permutations(layouts, 2))
    context.rng.shuffle(choices)
    pair = next(((a, b) for a, b in choices if context.is_even(texts[a], texts[b])), None)
    if pair is None:
        raise Unfit("the layouts differ too much in length")
    return [
        FactPair(
            context.home,
            retrieved,
            questions + ("\n" if "\n" in questions else " ") + context.rng.choice(orders[asked]),
            texts[asked],
            texts[given],
            Defect.FORMAT_VIOLATION,
            Margin.MEDIUM if {asked, given} == {Layout.BULLETS, Layout.NUMBERED} else Margin.LARGE,
            f"Asked for {asked}, and gave {given}.",
        )
        for asked, given in (pair, pair[::-1])
    ]


MAKERS = (Maker("wrong_layout", wrong_layout, repeats=3), Maker("wrong_layout_of_one", wrong_layout_of_one))
