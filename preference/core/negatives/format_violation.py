"""The right content in another layout than was asked for. The counterweight asks for that other one."""

import json
from collections.abc import Mapping
from itertools import permutations

from preference.core.language.requests import Layout
from preference.core.negatives.scene import Draft, Found, Scene, Unfit, Way
from preference.core.negatives.two_questions import ask_both, with_second_question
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


def wrong_layout(scene: Scene) -> list[Draft]:
    both = with_second_question(scene)
    return _couple(scene, both, ask_both(scene, both), _ORDERS)


def wrong_layout_of_one(scene: Scene) -> list[Draft]:
    scene.need_english()
    return _couple(scene, [scene.home], scene.ask(scene.fact), _FOR_ONE)


def _couple(
    scene: Scene, answering: list[Found], questions: str, orders: Mapping[Layout, tuple[str, ...]]
) -> list[Draft]:
    stage = scene.stage(answering)
    sentences = [stage.cite(scene.say(found.fact), found.position) for found in answering]
    # A bar would end a table's cell.
    layouts = [layout for layout in orders if layout is not Layout.TABLE or "|" not in "".join(sentences)]
    texts = {layout: _laid_out(sentences, layout) for layout in layouts}
    choices = list(permutations(layouts, 2))
    scene.rng.shuffle(choices)
    pair = next(((a, b) for a, b in choices if scene.is_even(texts[a], texts[b])), None)
    if pair is None:
        raise Unfit("the layouts differ too much in length")
    return [
        Draft(
            scene.home,
            stage,
            questions + ("\n" if "\n" in questions else " ") + scene.rng.choice(orders[asked]),
            texts[asked],
            texts[given],
            Defect.FORMAT_VIOLATION,
            Margin.MEDIUM if {asked, given} == {Layout.BULLETS, Layout.NUMBERED} else Margin.LARGE,
            f"Asked for {asked}, and gave {given}.",
        )
        for asked, given in (pair, pair[::-1])
    ]


def _laid_out(sentences: list[str], layout: Layout) -> str:
    match layout:
        case Layout.PROSE:
            return " ".join(sentences)
        case Layout.BULLETS:
            return "\n".join(f"- {sentence}" for sentence in sentences)
        case Layout.NUMBERED:
            return "\n".join(f"{n}. {sentence}" for n, sentence in enumerate(sentences, 1))
        case Layout.JSON:
            fields = {"answers": sentences} if sentences[1:] else {"answer": sentences[0]}
            return json.dumps(fields, ensure_ascii=False)
        case Layout.TABLE:
            rows = (f"| {n} | {sentence} |" for n, sentence in enumerate(sentences, 1))
            return "\n".join(("| Question | Answer |", "|---|---|", *rows))


WAYS = (Way(wrong_layout, repeats=3), Way(wrong_layout_of_one))
