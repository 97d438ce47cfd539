"""Small pure checks that run on every pair."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from preference.core.filters.control_tokens import find_control_tokens
from preference.core.filters.empty_answer import find_empty_answer
from preference.core.filters.identical_sides import find_identical_sides
from preference.core.filters.injection import find_prompt_injection
from preference.core.filters.length_band import check_length_band
from preference.core.filters.reasoning_leak import find_reasoning_leak
from preference.core.filters.report import FilterReport, Flag
from preference.core.filters.scan import ScannedPair
from preference.core.filters.sensitive import find_sensitive_data
from preference.core.filters.separability import compare_surfaces, preference_is_trivially_separable
from preference.core.filters.surface import count_surface
from preference.core.schemas import PairText

__all__ = ["check_length_band", "preference_is_trivially_separable", "run_filters"]

FILTERS: tuple[Callable[[ScannedPair], Iterator[Flag]], ...] = (
    find_empty_answer,
    find_identical_sides,
    find_reasoning_leak,
    find_control_tokens,
    find_sensitive_data,
    find_prompt_injection,
)


def run_filters(pair: PairText, allowed: frozenset[str] = frozenset()) -> FilterReport:
    """All that the filters find, but for the flagged values that a lead has allowed."""
    scanned = ScannedPair(pair)
    flags = [flag for find in FILTERS for flag in find(scanned)]
    if flags and allowed:
        flags = list(_without(allowed, flags))
    chosen, rejected = count_surface(scanned.chosen), count_surface(scanned.rejected)
    ratio = chosen["tokens"] / rejected["tokens"] if chosen["tokens"] and rejected["tokens"] else None
    return FilterReport(
        ratio, *compare_surfaces(chosen, rejected, pair.defect, pair.has_counterweight), flags
    )


def _without(allowed: frozenset[str], flags: list[Flag]) -> Iterator[Flag]:
    folded = {value.casefold() for value in allowed}
    for flag in flags:
        values = tuple(value for value in flag.values if value.casefold() not in folded)
        if values or not flag.values:
            yield replace(flag, values=values)
