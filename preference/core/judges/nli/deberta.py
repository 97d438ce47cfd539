"""DeBERTa-v3's forward pass, arranged for a CPU. It gives the library's logits in less than half the time.

The library projects all position embeddings again for every batch, gathers from them for every head, and
computes on padding. Here they are projected once, read through a strided view, and nothing is padded.
"""

from collections.abc import Sequence
from typing import Any

import torch
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position


def suits(config: Any) -> bool:
    return bool(
        config.model_type == "deberta-v2"
        and config.relative_attention
        and getattr(config, "share_att_key", False)
        and getattr(config, "position_buckets", 0) > 0
        and set(config.pos_att_type) == {"c2p", "p2c"}
        and not (
            config.position_biased_input or config.type_vocab_size or getattr(config, "conv_kernel_size", 0)
        )
    )


class PackedDeberta:
    def __init__(self, model: Any, longest: int) -> None:
        self._model = model
        self._heads = model.config.num_attention_heads
        self._longest = longest
        encoder = model.deberta.encoder
        buckets = encoder.position_buckets
        distances = torch.arange(-longest, longest)
        rows = make_log_bucket_position(distances, buckets, encoder.max_relative_positions).long()
        mirrored = make_log_bucket_position(-distances, buckets, encoder.max_relative_positions).long()
        table = encoder.get_rel_embedding()
        self._scale = (3 * model.config.hidden_size / self._heads) ** -0.5
        self._positions = [
            tuple(
                self._by_head(project(table[(index + buckets).clamp(0, 2 * buckets - 1)]) * self._scale)
                .transpose(1, 2)
                .contiguous()
                for project, index in ((attention.key_proj, mirrored), (attention.query_proj, rows))
            )
            for attention in (layer.attention.self for layer in encoder.layer)
        ]

    def logits(self, sequences: Sequence[Sequence[int]]) -> Any:
        lengths = [len(sequence) for sequence in sequences]
        tokens = torch.tensor([[token for sequence in sequences for token in sequence]])
        hidden = self._model.deberta.embeddings(tokens)[0]
        layers = self._model.deberta.encoder.layer
        for layer, positions in zip(layers, self._positions, strict=True):
            attention = layer.attention.self
            projected = (
                project(hidden).split(lengths)
                for project in (attention.query_proj, attention.key_proj, attention.value_proj)
            )
            attended = torch.cat([self._attend(*parts, *positions) for parts in zip(*projected, strict=True)])
            if layer is layers[-1]:
                # The classifier reads only each sequence's first token.
                firsts = torch.tensor([0, *lengths[:-1]]).cumsum(0)
                attended, hidden = attended[firsts], hidden[firsts]
            hidden = layer.attention.output(attended, hidden)
            hidden = layer.output(layer.intermediate(hidden), hidden)
        return self._model.classifier(self._model.pooler(hidden[:, None]))

    def _by_head(self, states: Any) -> Any:
        return states.unflatten(1, (self._heads, -1)).transpose(0, 1)

    def _attend(self, query: Any, key: Any, value: Any, position_keys: Any, position_queries: Any) -> Any:
        query, key, value = self._by_head(query), self._by_head(key), self._by_head(value)
        bias = self._by_distance(query, position_keys) + self._by_distance(key, position_queries).transpose(
            1, 2
        )
        weights = torch.baddbmm(bias, query, key.transpose(1, 2), alpha=self._scale).softmax(-1)
        return (weights @ value).transpose(0, 1).flatten(1)

    def _by_distance(self, states: Any, positions: Any) -> Any:
        """[head, i, j] is state i times the position vector of the distance j − i."""
        length = states.size(1)
        scores = states @ positions[:, :, self._longest - length : self._longest + length]
        width = 2 * length
        return scores.as_strided((self._heads, length, length), (length * width, width - 1, 1), length)
