"""Judges' stored opinions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from operator import attrgetter

from preference.core.digests import digest
from preference.core.judges.base import Opinion
from preference.db import sql
from preference.models import Endpoint, JudgeScore

FIELDS = ("signal", "decisive", "inconsistent", "failed", "first_unsupported", "mistakes", "rationale")
_values = attrgetter(*FIELDS)
# Raised when a local judge's verdicts change, so that `judge` asks it again.
LOCAL_VERSIONS = {"rules": "v2", "nli": "v2"}


def models_of(judges: Sequence[str], rubric: str) -> dict[str, str]:
    """Each judge's model or version. With another rubric, an endpoint's counts as another model."""
    models = Endpoint.objects.filter(name__in=judges).values_list("name", "model")
    local = {name: version for name, version in LOCAL_VERSIONS.items() if name in judges}
    return local | {name: f"{model}, rubric {digest(rubric)}" if rubric else model for name, model in models}


def read(revision_ids: Sequence[int], models: Mapping[str, str]) -> dict[int, dict[str, Opinion]]:
    """By revision and judge. A score of another model than in `models` is left out, and so asked for anew."""
    opinions = defaultdict[int, dict[str, Opinion]](dict)
    for score in sql.instances(JudgeScore, f"revision_id IN ({sql.listed(revision_ids)})"):
        if score.model == models.get(score.judge, score.model):
            opinions[score.revision_id][score.judge] = Opinion(
                **{name: getattr(score, name) for name in FIELDS}
            )
    return opinions


def store(scores: Sequence[tuple[int, str, Opinion]], models: Mapping[str, str]) -> None:
    """Each is a revision's id, a judge and its opinion, which replaces any that it gave before."""
    for judge in {score[1] for score in scores}:
        among = sql.listed([score[0] for score in scores if score[1] == judge])
        sql.select(f"DELETE FROM preference_judgescore WHERE judge = %s AND revision_id IN ({among})", judge)
    rows = [
        (revision_id, judge, models.get(judge, ""), *_values(opinion))
        for revision_id, judge, opinion in scores
    ]
    sql.insert(JudgeScore, ("revision_id", "judge", "model", *FIELDS), rows)
