"""The preference row of hosted fine-tuning services."""

from preference.core.formats.base import Format, not_a_single_reply

DPO = Format(
    name="hosted-dpo",
    title="DPO for Azure, Together and Fireworks",
    usage="Upload `train.jsonl` as the training file and `validation.jsonl` as the validation file.",
    pair_row=lambda prompt, chosen, rejected: {
        "input": {"messages": prompt},
        "preferred_output": chosen,
        "non_preferred_output": rejected,
    },
    misfit=not_a_single_reply,
    fewest_rows=3,
)
