"""What later text takes back, as the built-in engine reads it."""

from collections.abc import Iterable, Mapping, Sequence

from preference.core.language.frames.corrections import corrections_in, may_correct
from preference.core.language.frames.sources import Sources
from preference.core.language.outline import outline_of
from preference.core.language.statements import read_passage
from preference.core.language.terms import terms_of
from preference.core.prompts import Passage


def correcting(passages: Mapping[int, Passage]) -> dict[int, bool]:
    """The passages that correct or change something, each with whether it does so expressly."""
    found = {key: corrections_in(passage) for key, passage in passages.items()}
    return {key: any(one.is_express for one in some) for key, some in found.items() if some}


def overturned(old: Sequence[Passage], new: Sequence[Passage], places: Iterable[tuple[int, int]]) -> set[int]:
    """Of passages with these places in two versions, the new places of those that the new text puts in doubt.

    An erratum, a notice or a rival figure may stand far from the passage, which is itself unchanged.
    """
    # Only new sentences are tried against every statement, which keeps a small change to a long text quick.
    known = {statement.text for passage in old for statement in read_passage(passage.text).statements}
    known |= {sentence.text for passage in old for sentence in outline_of(passage.text)}
    before, after = Sources(old), Sources(new, ignored=known)
    return {
        now
        for then, now in places
        if after.is_voided(now) > before.is_voided(then)
        or any(
            after.is_contested(statement, now) and not before.is_contested(statement, then)
            for statement in read_passage(new[now].text).statements
        )
    }


class Errata:
    """The express corrections in some passages, by their documents' ids."""

    def __init__(self, passages: Mapping[int, Sequence[Passage]]) -> None:
        self._corrections = {
            document: [one for passage in some for one in corrections_in(passage) if one.is_express]
            for document, some in passages.items()
        }

    def overturn(self, documents: Iterable[int], passage: Passage, said: str) -> bool:
        """Whether these documents may correct a statement of the passage, of which most is `said`."""
        terms = frozenset(terms_of(said))
        near = [one for pk in documents for one in self._corrections[pk] if len(one.terms & terms) > 1]
        return bool(near) and any(
            may_correct(correction, statement, passage)
            for statement in read_passage(passage.text).statements
            if 2 * len(statement.terms & terms) > len(statement.terms)
            for correction in near
        )
