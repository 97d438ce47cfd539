"""An answer with nothing to read."""

from collections.abc import Iterator

from preference.core.filters.report import Flag
from preference.core.filters.scan import ScannedPair
from preference.core.reasons import Reason


def find(scanned: ScannedPair) -> Iterator[Flag]:
    if not scanned.chosen or not scanned.rejected:
        yield Flag(Reason.EMPTY_ANSWER, "An answer is empty.")
