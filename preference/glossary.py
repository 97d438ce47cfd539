"""Defects in plain words, for pages, commands and dataset cards."""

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
