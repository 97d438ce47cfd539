"""A job's order, with what earlier pairs rule out."""

from collections.abc import Sequence

from django.db.models import Q, QuerySet

from preference.core.digests import digest
from preference.core.generation.orders import Order
from preference.core.generation.tasks import SourceSpan
from preference.core.policy import Policy
from preference.core.reasons import Reason
from preference.generation.plans import GenerationReport, Work
from preference.generation.storing import POSITIONS_A_JOB
from preference.models import Pair, Run


def made_by(run: Run, work: Work) -> Q:
    """No pair, for the unsaved run of an estimate."""
    first = work.number * POSITIONS_A_JOB
    return Q(run_id=run.pk, position__gte=first, position__lt=first + work.stored)


def pairs_on(span_ids: Sequence[int], run: Run, work: Work) -> QuerySet[Pair]:
    """Without the job's own, and those that are withdrawn, since what they asked may be asked again."""
    pairs = Pair.objects.filter(~made_by(run, work), evidence__span__in=span_ids, evidence__distractor=False)
    return pairs.alias_reasons(Reason.WITHDRAWN).filter(Q(has_reason=0))


def order_for(run: Run, work: Work, spans: Sequence[SourceSpan]) -> Order:
    report = GenerationReport.of(run)
    earlier_pairs = pairs_on([span.id for span in spans], run, work)
    keys = {*earlier_pairs.values_list("identity", flat=True), *report.refused_keys}
    if report.refused_keys and (earlier := report.earlier_jobs):
        # Jobs' spans share text, so finding each clash by trial would take many rounds.
        made = run.pairs.filter(position__lt=(earlier + 1) * POSITIONS_A_JOB)
        keys.update(made.values_list("identity", flat=True))
    seed = digest(str(run.seed), str(work.number))
    return Order(spans, work.count, seed, Policy.model_validate(run.frozen_policy), keys)
