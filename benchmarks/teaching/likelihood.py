"""The log-probabilities of two answers to one prompt, for half of the usual work.

What the two sequences share is read once and not scored: it cancels in DPO's loss and in any comparison.
"""

from typing import Any

import torch

SHARED, CHOSEN, REJECTED, PADDING = range(4)
Tokens = list[int]


def log_probabilities(network: Any, pairs: list[tuple[Tokens, Tokens]]) -> Any:
    """A row for each chosen sequence, then one for each rejected, counted from where the two part."""
    rows = [_packed(chosen, rejected) for chosen, rejected in pairs]
    width = max(map(len, rows))
    table = torch.tensor([row + [(0, 0, PADDING, 0)] * (width - len(row)) for row in rows])
    tokens, following, part, place = table.to(network.device).unbind(-1)
    sees = ((part[:, :, None] == part[:, None]) | (part[:, None] == SHARED)).tril()
    states = network.model(tokens, attention_mask=sees[:, None], position_ids=place, use_cache=False)[0]
    scored = (part == CHOSEN) | (part == REJECTED)
    logits = network.lm_head(states[scored]).float()
    found = logits.log_softmax(-1).gather(1, following[scored][:, None])[:, 0]
    spread = torch.zeros_like(part, dtype=found.dtype).masked_scatter(scored, found)
    return torch.cat([(spread * (part == side)).sum(1) for side in (CHOSEN, REJECTED)])


def _packed(chosen: Tokens, rejected: Tokens) -> list[tuple[int, int, int, int]]:
    """Each token, the one that follows it, its part and its place."""
    shortest = min(len(chosen), len(rejected))
    last_shared = next((n for n in range(shortest) if chosen[n] != rejected[n]), shortest) - 1
    parts = (
        (chosen, SHARED, range(last_shared)),
        (chosen, CHOSEN, range(last_shared, len(chosen) - 1)),
        (rejected, REJECTED, range(last_shared, len(rejected) - 1)),
    )
    return [(tokens[n], tokens[n + 1], part, n) for tokens, part, places in parts for n in places]
