"""How numbered passages sit in a prompt. The layout has no words, so it suits any language."""

from collections.abc import Sequence

from preference.core.schemas import Message


def passage_block(passages: Sequence[str]) -> str:
    return "".join(f"[{number}] {text.strip()}\n\n" for number, text in enumerate(passages, 1))


def with_passages(prompt: list[Message], passages: Sequence[str]) -> list[Message]:
    """The prompt with the passages put before the text of its last turn."""
    if not passages:
        return prompt
    *earlier, last = prompt
    return [*earlier, {"role": last["role"], "content": passage_block(passages) + last["content"]}]


def lacks_passages(prompt: list[Message], passages: Sequence[str]) -> bool:
    return any(all(text.strip() not in turn["content"] for turn in prompt) for text in passages)


def question_of(prompt: list[Message], passages: Sequence[str]) -> str:
    """The last turn, without the passages that `with_passages` put there."""
    return prompt[-1]["content"].removeprefix(passage_block(passages))
