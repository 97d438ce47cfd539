"""Finding withdrawn text in passages that point to no span, such as a log's or an import's own evidence."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from preference.core.splits import text_key
from preference.core.text.sentences import spaced_sentences
from preference.models import Document, Project, Span

SHORTEST = 30  # characters; a shorter sentence, such as "Default: 16", may be from anywhere


class WithdrawnText:
    """The sentences that withdrawn documents have, and no document in use. Nothing is read until needed."""

    def __init__(self, project_id: int) -> None:
        self._project_id = project_id

    def is_in(self, passages: Iterable[str]) -> bool:
        found = self._withdrawn and self._withdrawn.intersection(_sentence_keys(passages))
        return bool(found) and not found <= self._also_in_use

    @cached_property
    def _withdrawn(self) -> frozenset[int]:
        return _withdrawn_keys(self._project_id, self._documents(withdrawn=True))

    @cached_property
    def _also_in_use(self) -> frozenset[int]:
        return _keys_in_use(self._project_id, self._documents(withdrawn=False), self._withdrawn)

    def _documents(self, withdrawn: bool) -> tuple[tuple[int, str], ...]:
        documents = Document.objects.filter(project=self._project_id, withdrawn=withdrawn)
        return tuple(documents.order_by("pk").values_list("pk", "text_hash"))


def of(project: Project) -> WithdrawnText:
    return WithdrawnText(project.pk)


# Both are kept until the documents change, since every job of a run asks.
@lru_cache(maxsize=2)
def _withdrawn_keys(project_id: int, documents: object) -> frozenset[int]:
    return frozenset(_keys_of(project_id, withdrawn=True))


@lru_cache(maxsize=2)
def _keys_in_use(project_id: int, documents: object, among: frozenset[int]) -> frozenset[int]:
    return among.intersection(_keys_of(project_id, withdrawn=False))


def _keys_of(project_id: int, withdrawn: bool) -> Iterator[int]:
    spans = Span.objects.filter(document__project=project_id, document__withdrawn=withdrawn)
    return _sentence_keys(spans.values_list("text", flat=True).iterator())


def _sentence_keys(texts: Iterable[str]) -> Iterator[int]:
    for text in texts:
        # By lines and as a whole, since another retriever may break the lines elsewhere.
        for part in {*text.split("\n"), " ".join(text.split())}:
            yield from (text_key(one) for one in spaced_sentences(part) if len(one.strip()) >= SHORTEST)
