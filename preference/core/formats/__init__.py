"""The trainer formats that a project can be exported in."""

from preference.core.formats import hosted, llamafactory, trl

FORMATS = {
    format.name: format
    for format in (
        trl.DPO,
        trl.KTO,
        hosted.DPO,
        llamafactory.DPO,
        llamafactory.KTO,
    )
}
