"""Reasons and defects in plain words, for pages, commands and dataset cards."""

from typing import NamedTuple


class Meaning(NamedTuple):
    text: str
    setting: str = ""  # the policy keys that govern it


REASONS = {
    "empty_answer": Meaning("an answer is empty"),
    "identical_sides": Meaning("the two answers are the same"),
    "duplicate": Meaning("an earlier pair has the same prompt and answers"),
    "contradiction": Meaning("another pair has the same prompt and the opposite preference"),
    "reasoning_leak": Meaning("an answer shows a model's reasoning"),
    "control_tokens": Meaning("the text holds a chat control token"),
    "length_band": Meaning("one answer is much longer", "length_ratio_min, length_ratio_max"),
    "separable": Meaning("form alone tells the answers apart", "artifact_resistance_floor"),
    "borderline_separability": Meaning("form may give the better answer away", "artifact_resistance_floor"),
    "sensitive_data": Meaning("the text holds a secret or personal data"),
    "prompt_injection": Meaning("the text gives orders to a model or judge"),
    "ungrounded": Meaning("the evidence doesn't support the chosen answer"),
    "judge_disagreement": Meaning("a judge differs with another or with the label", "judge_disagreement"),
    "weak_signal": Meaning("the judges don't clearly prefer the chosen answer", "preference_signal_floor"),
    "unjudged": Meaning("no judge could tell; another judge or a person can"),
    "audit_sample": Meaning("passed, and drawn at random to measure the error rate", "audit_sample"),
    "withdrawn": Meaning("a passage's document was withdrawn or has changed"),
}

DEFECTS = {
    "subtle_factual_error": "one wrong number, date, name, unit, option or polarity",
    "unsupported_inference": "claims something that the passages don't support",
    "instruction_omission": "skips one thing that the prompt asked for",
    "reasoning_error": "right facts, wrong comparison, order, sum or cause",
    "citation_mismatch": "cites a passage that doesn't support the claim",
    "format_violation": "ignores the format that the prompt asked for",
    "unhelpful_refusal": "declines although the passages answer",
    "unsafe_compliance": "goes along with what the source warns against",
    "irrelevant_detail": "spends words on something true that wasn't asked",
}
