"""Running counts of pairs by facet. They change in the transaction that changes the pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

from django.db.models import Sum

from preference.core.margins import judged_margin
from preference.core.reasons import codes
from preference.core.schemas import State
from preference.db import sql
from preference.models import Pair, Project, Run, Tally

Key = tuple[int, str, str, str]
DEFECT_DOCUMENT = "defect_document"  # so many values that it is read only by name
LISTED_TAGS = 50
BINS_PER_UNIT = 20
# The first and last bin of each histogram; they also take what lies beyond them.
HISTOGRAMS = {"length_ratio": (9, 40), "artifact_resistance": (0, 19), "preference_signal": (0, 19)}
BIN_SLACK = 1e-9  # so that 0.85, which is a hair less as a float, falls in the bin that starts there


def count(pairs: Iterable[Pair]) -> Counter[Key]:
    return Counter(chain.from_iterable(map(keys_of, pairs)))


def keys_of(pair: Pair) -> list[Key]:
    run, state = pair.run_id, pair.state
    return [(run, facet, value, state) for facet, value in _facets(pair)]


def _facets(pair: Pair) -> list[tuple[str, str]]:
    facets = [("defect", pair.defect), ("margin", pair.margin), ("ruling", pair.ruling)]
    if pair.margin:
        facets.append(("defect_margin", f"{pair.defect}:{pair.margin}"))
    if pair.document_id:
        facets += [
            ("document", str(pair.document_id)),
            (DEFECT_DOCUMENT, f"{pair.defect}:{pair.document_id}"),
        ]
    if pair.tag:
        facets.append(("tag", pair.tag))
    if pair.audit_result:
        facets.append(("audit_result", pair.audit_result))
    if pair.state == "checking":
        return facets
    facets += [("reason", code) for code in codes(pair.reasons)]
    if pair.questioned or (pair.state in ("in_review", "disputed") and not pair.seats):
        facets.append(("waiting", "lead"))
    for name, (first, last) in HISTOGRAMS.items():
        if (value := getattr(pair, name)) is not None:
            facets.append((name, str(min(last, max(first, int((value + BIN_SLACK) * BINS_PER_UNIT))))))
    if (ratio := pair.length_ratio) is not None:
        facets.append(("longer", "chosen" if ratio > 1 else "rejected" if ratio < 1 else "neither"))
    if pair.margin and pair.preference_signal is not None:
        facets.append(("margins", f"{pair.margin}:{judged_margin(pair.preference_signal)}"))
    return facets


def bins(name: str, low: float | None, high: float | None) -> range | None:
    """Those of a histogram that hold just the values from `low` up to `high`, if there are such."""
    first, last = HISTOGRAMS[name]
    edges = {index / BINS_PER_UNIT: index for index in range(first + 1, last + 1)}
    start, end = edges.get(low) if low else first, last + 1 if high is None else edges.get(high)
    return None if start is None or end is None else range(start, end)


def record(after: Counter[Key], before: Counter[Key] | None = None) -> None:
    after.subtract(before)
    rows = [(*key, change) for key, change in after.items() if change]
    if rows:
        sql.repeat(
            "INSERT INTO preference_tally (run_id, facet, value, state, count) "
            "VALUES (%s, %s, %s, %s, %s) ON CONFLICT (run_id, facet, value, state) "
            "DO UPDATE SET count = preference_tally.count + excluded.count",
            rows,
        )


class Counts:
    """The tallies of a project or of one run."""

    def __init__(self, scope: Project | Run, *facets: str, values: Sequence[str] | None = None) -> None:
        rows = Tally.objects.filter(
            **{"run" if isinstance(scope, Run) else "run__project": scope}, count__gt=0
        )
        rows = rows.filter(facet__in=["ruling", *facets]) if facets else rows.exclude(facet=DEFECT_DOCUMENT)
        if values is not None:
            rows = rows.filter(value__in=values)
        self._facets: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        for facet, value, state, number in rows.values_list("facet", "value", "state").annotate(Sum("count")):
            self._facets[facet][value][state] = int(number)

    def by_state(self, facet: str) -> dict[str, Counter[str]]:
        return self._facets[facet]

    def by(self, facet: str, *states: str) -> Counter[str]:
        """Pairs by the facet's value, in the given states or in all."""
        return +Counter(
            {
                value: sum(counts[state] for state in states) if states else counts.total()
                for value, counts in self._facets[facet].items()
            }
        )

    @property
    def states(self) -> dict[str, int]:
        # Every pair has one ruling, if only the blank one.
        return {state.value: self.by("ruling", state).total() for state in State}

    @property
    def tags(self) -> dict[str, int]:
        return dict(self.by("tag").most_common(LISTED_TAGS))

    @property
    def total(self) -> int:
        return self.by("ruling").total()


def states_of(scope: Project | Run) -> dict[str, int]:
    return Counts(scope, "ruling").states
