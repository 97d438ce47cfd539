"""What an export adds, removes and changes, beside the last one of its format."""

import re
from array import array
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from preference.core.splits import SPLITS
from preference.exports.choices import Choices
from preference.exports.writing import SIDE_FILE, Written
from preference.models import Export, Run
from preference.runs import files

LISTED_PAIRS = 1000
_PLACE = re.compile(rb'\{"file":"(\w+)\.jsonl","line":\d+,"id":(?:(\d+)|null,"real_answer":\{"id":(\d+)),')


def since_last(run: Run, choices: Choices, written: Written) -> dict[str, Any] | None:
    """Compares the rows themselves, so a pair has changed just when a trainer would see that."""
    earlier = Export.objects.filter(run__project=run.project, format=choices.format)
    if not (last := earlier.select_related("run").order_by("pk").last()):
        return None
    import numpy as np

    (old_ids, old_rows), (new_ids, new_rows) = _pairs(_stored(last.run)), _pairs(written)
    # Of pairs with the same chosen answer, an SFT export may now have another, which changes no row.
    gone, come = old_ids[~np.isin(old_rows, new_rows)], new_ids[~np.isin(new_rows, old_rows)]
    ids = {"added": np.setdiff1d(come, gone), "removed": np.setdiff1d(gone, come)}
    ids["changed"] = np.intersect1d(gone, come)
    return {
        "since": last.run_id,
        "same_choices": last.summary["choices"] == choices.described(),
        **{name: len(found) for name, found in ids.items()},
        "pairs": {name: found[found > 0][:LISTED_PAIRS].tolist() for name, found in ids.items()},
    }


def _pairs(rows: Written) -> tuple[Any, Any]:
    """Arrays of the pairs' ids, and of a hash of each one's rows."""
    import numpy as np

    pairs, of_row = np.unique(rows.ids, return_inverse=True)
    hashes = np.zeros(len(pairs), np.uint64)
    np.add.at(hashes, of_row, rows.hashes)
    return pairs, hashes


def _stored(run: Run) -> Written:
    ids, rows = {split.encode(): array("q") for split in SPLITS}, Written()
    for place in filter(None, map(_PLACE.match, _stored_lines(run, SIDE_FILE))):
        ids[place[1]].append(int(place[2] or b"-" + place[3]))
    for split in SPLITS:
        rows.add(ids[split.encode()], _stored_lines(run, f"{split}.jsonl"))
    return rows


def _stored_lines(run: Run, name: str) -> Iterator[bytes]:
    rest = b""
    for file in run.files.filter(name=name):
        for chunk in files.read(file):
            whole, mark, rest = (rest + chunk).rpartition(b"\n")
            yield from BytesIO(whole + mark)
