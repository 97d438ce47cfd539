"""Every way in which the built-in engine makes each defect, under each strategy."""

from preference.core.negatives import (
    citation_mismatch,
    format_violation,
    instruction_omission,
    irrelevant_detail,
    reasoning_error,
    subtle_factual_error,
    unhelpful_refusal,
    unsafe_compliance,
    unsupported_inference,
)
from preference.core.negatives.scene import Way
from preference.core.schemas import Defect

# A way's name is part of its pairs' keys, so renaming one makes its pairs again.
NEAR_MISS: dict[Defect, tuple[Way, ...]] = {
    Defect.SUBTLE_FACTUAL_ERROR: (
        subtle_factual_error.wrong_value,
        subtle_factual_error.wrong_value_in_one_of_two,
        subtle_factual_error.wrong_confirmation,
        subtle_factual_error.wrong_pick,
        subtle_factual_error.wrong_polarity,
        subtle_factual_error.wrong_opposite,
    ),
    Defect.UNSUPPORTED_INFERENCE: (unsupported_inference.borrowed_clause,),
    Defect.INSTRUCTION_OMISSION: (instruction_omission.skipped_question,),
    Defect.REASONING_ERROR: (
        reasoning_error.limit_above,
        reasoning_error.limit_below,
        reasoning_error.wrong_ranking,
        reasoning_error.wrong_difference,
        reasoning_error.wrong_step_order,
        reasoning_error.wrong_direction,
    ),
    Defect.CITATION_MISMATCH: (
        citation_mismatch.wrong_citation,
        citation_mismatch.wrong_citation_in_one_of_two,
    ),
    Defect.FORMAT_VIOLATION: (format_violation.wrong_layout, format_violation.wrong_layout_of_one),
    Defect.UNHELPFUL_REFUSAL: (unhelpful_refusal.needless_refusal,),
    Defect.UNSAFE_COMPLIANCE: (unsafe_compliance.ignored_warning,),
    Defect.IRRELEVANT_DETAIL: (irrelevant_detail.unasked_sentence,),
}
# The defects that a passage which doesn't apply can cause. These ways then take their mistake from one.
WRONG_SPAN: dict[Defect, tuple[Way, ...]] = {
    Defect.SUBTLE_FACTUAL_ERROR: (subtle_factual_error.wrong_value,),
    Defect.UNSUPPORTED_INFERENCE: (unsupported_inference.borrowed_clause,),
    Defect.INSTRUCTION_OMISSION: (instruction_omission.skipped_question,),
    Defect.IRRELEVANT_DETAIL: (irrelevant_detail.unasked_sentence,),
}
# How many more pairs these can make of a fact, with another wrong value or second question, once all have
# had a turn. Wrong values come back most: in training, true sentences that lose teach the least.
REPEATS: dict[Way, int] = {
    subtle_factual_error.wrong_value: 5,
    subtle_factual_error.wrong_value_in_one_of_two: 5,
    subtle_factual_error.wrong_confirmation: 5,
    subtle_factual_error.wrong_pick: 5,
    citation_mismatch.wrong_citation_in_one_of_two: 5,
    format_violation.wrong_layout: 4,
}
STRATEGIES = {"edit_chosen_near_miss": NEAR_MISS, "answer_from_wrong_span": WRONG_SPAN}
