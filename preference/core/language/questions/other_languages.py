"""Questions that need no grammar, for text that is not English. A model writes better ones."""

import re
from collections.abc import Iterator

from preference.core.language.questions.facts import Fact, Question, Role
from preference.core.language.sentences import CODE, without_asides
from preference.core.language.values import Value, find_values
from preference.core.tokens import approximate_tokens

_GAP = "____"
_FILL_THE_GAP = {
    "de": "Was gehört in die Lücke? „{}“",
    "es": "¿Qué va en el hueco? «{}»",
    "fr": "Que faut-il mettre dans le blanc ? « {} »",
    "it": "Che cosa va nello spazio vuoto? «{}»",
    "ja": "空欄に入るものは何ですか？「{}」",
    "ko": "빈칸에 들어갈 말은 무엇인가요? “{}”",
    "nl": "Wat hoort op de open plek? “{}”",
    "pl": "Co należy wstawić w lukę? „{}”",
    "pt": "O que completa a lacuna? «{}»",
    "ru": "Что должно стоять на месте пропуска? «{}»",
    "zh": "空格处应该填什么？“{}”",
}
_CHINESE_USE = re.compile(
    rf"(?:^|(?<=[，以请]))(?:使用|用|通过|运行|输入|按下?) ?({CODE}) ?(?![或和、，。（与])"
)
_CHINESE_LINK = re.compile("这|它|其|该|此|上述|以下|下面|如下|也|还|但|而|另|例如|比如|：|；|我")


def gap_facts(sentence: str, language: str) -> Iterator[Fact]:
    sentence = without_asides(sentence)
    values = find_values(sentence)
    is_whole = sentence.endswith((".", "。")) and not sentence[0].islower() and "http" not in sentence
    if not is_whole or not 8 <= approximate_tokens(sentence) <= 60 or len(values) > 3:
        return
    if language == "zh" and _CHINESE_LINK.search(sentence):
        return
    for value in values:
        if sentence.count(value.text) == 1 and (value.kind != "number" or value.figure.isdigit()):
            asked = _in_chinese(sentence, value) if language == "zh" else ""
            gapped = sentence[: value.start] + _GAP + sentence[value.end :]
            asked = asked or _FILL_THE_GAP.get(language, "{} ?").format(gapped)
            yield Fact(Question(asked, "", Role.VALUE, value.text), (sentence,), sentence, english=False)
            return


def _in_chinese(sentence: str, value: Value) -> str:
    """Chinese asks with the question word in the answer's place, so these need no moving."""
    before, after = sentence[: value.start].rstrip(), sentence[value.end : -1].lstrip()
    if "，" in after:
        return ""
    if value.kind == "code":
        use = _CHINESE_USE.search(sentence)
        if use and use.start(1) == value.start:
            return f"{before}什么{after}？"
        return f"什么{after}？" if not before and after.startswith(("可以", "能", "用于", "会")) else ""
    if value.kind == "year":
        return f"{before}哪一年{after}？"
    return f"{before}多少{value.unit}{after}？" if value.unit >= "一" else ""
