"""The entailment model: any sequence classifier with an "entailment" label, loaded once in a process."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import torch
import transformers

from preference.core.errors import UserError
from preference.core.judges.nli import deberta

LONGEST = 512  # tokens
CPU_BATCH, GPU_BATCH = 1500, 16_000  # tokens


def has_fast_bfloat16() -> bool:
    """Without these instructions, bfloat16 is emulated and slower than float32."""
    abilities = torch.cpu.get_capabilities() if hasattr(torch.cpu, "get_capabilities") else {}
    return bool(abilities.get("avx512_bf16") or abilities.get("amx_bf16"))


class EntailmentModel:
    def __init__(self, name: str) -> None:
        transformers.logging.disable_progress_bar()
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        dtype = torch.bfloat16 if self.device == "cpu" and has_fast_bfloat16() else torch.float32
        try:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(name)
            classifier = transformers.AutoModelForSequenceClassification.from_pretrained(name, dtype=dtype)
        except (OSError, ValueError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise UserError(f"The nli model {name!r} can't be loaded: {cause}") from None
        self.classifier = classifier.to(self.device).eval().requires_grad_(False)
        labels = {str(label).lower(): int(index) for index, label in classifier.config.id2label.items()}
        if "entailment" not in labels:
            raise UserError(
                f"{name!r} is no NLI model: its labels are {', '.join(labels)}, without entailment."
            )
        self._entailment = labels.pop("entailment")
        self._others = list(labels.values())
        packs = self.device == "cpu" and deberta.suits(classifier.config)
        self._packed = deberta.PackedDeberta(self.classifier, LONGEST) if packs else None

    def can_read(self, text: str) -> bool:
        """Words that the vocabulary lacks all look the same to the model, and so seem to match."""
        tokens = self.tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"]
        return self.tokenizer.unk_token_id not in tokens and len(tokens) <= LONGEST // 3

    def support(self, questions: Sequence[tuple[str, str]]) -> list[float]:
        """For each premise and hypothesis, the log-odds that the one entails the other."""
        premises, hypotheses = map(list, zip(*questions, strict=True))
        encoded = self.tokenizer(premises, hypotheses, truncation=True, max_length=LONGEST)
        scores = [0.0] * len(questions)
        for batch in self._batches([len(tokens) for tokens in encoded["input_ids"]]):
            with torch.inference_mode():
                logits = self._logits(
                    {key: [rows[index] for index in batch] for key, rows in encoded.items()}
                )
            odds = logits[:, self._entailment] - logits[:, self._others].logsumexp(1)
            for index, score in zip(batch, odds.tolist(), strict=True):
                scores[index] = score
        return scores

    def _batches(self, lengths: list[int]) -> Iterator[list[int]]:
        room = CPU_BATCH if self.device == "cpu" else GPU_BATCH
        batch: list[int] = []
        for index in sorted(range(len(lengths)), key=lengths.__getitem__):
            if (len(batch) + 1) * lengths[index] > room:
                yield batch
                batch = []
            batch.append(index)
        yield batch

    def _logits(self, batch: dict[str, list[list[int]]]) -> Any:
        if self._packed:
            return self._packed.logits(batch["input_ids"]).float()
        return self.classifier(
            **self.tokenizer.pad(batch, return_tensors="pt").to(self.device)
        ).logits.float()


@cache
def load(name: str) -> EntailmentModel:
    return EntailmentModel(name)
