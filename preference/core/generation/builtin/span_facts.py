"""The facts that spans state, each read in the light of the text around it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from preference.core.generation.tasks import SourceSpan
from preference.core.language.frames.sources import Sources
from preference.core.language.questions.facts import Fact
from preference.core.language.questions.reading import NAME, facts_in
from preference.core.spans import SpanKind

_CAPITALISED = re.compile("[A-Z][a-z]+")
_SMALL = re.compile("(?<= )[a-z]+(?=[ ,.])")


class SpanFacts:
    """Spans are named by their position in the order's spans, since their ids must steer nothing."""

    def __init__(self, spans: Sequence[SourceSpan], surroundings: Sequence[SourceSpan] = ()) -> None:
        self.spans = spans
        known = {span.id: span for span in (*surroundings, *spans)}
        self._sources = Sources([span.passage for span in known.values()])
        self._places = {span_id: place for place, span_id in enumerate(known)}

    def facts(self, position: int) -> Iterator[Fact]:
        """Those that their frames leave standing."""
        place = self._places[self.spans[position].id]
        return (f for f in self.sentence_facts(position) if self._sources.stating(f.answer, place, f.asked))

    def sentence_facts(self, position: int) -> tuple[Fact, ...]:
        """What the span's sentences say, each taken alone."""
        span = self.spans[position]
        names = self._names.intersection(_CAPITALISED.findall(span.text))
        return facts_in(span.text, span.language, names, span.kind is SpanKind.WARNING)

    @cached_property
    def _names(self) -> frozenset[str]:
        """Words such as "Python", which the spans write with a capital more often than without."""
        text = "\n".join(span.text for span in self.spans)
        small = Counter(_SMALL.findall(text))
        return frozenset(
            name for name, count in Counter(NAME.findall(text)).items() if count > small[name.lower()]
        )
