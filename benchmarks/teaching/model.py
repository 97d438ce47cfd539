"""Training with TRL's DPO, and how much likelier a model finds the right answer."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from datasets import Dataset  # type: ignore[import-untyped]
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl.trainer.dpo_config import DPOConfig
from trl.trainer.dpo_trainer import DPOTrainer

from benchmarks.teaching.likelihood import Tokens, log_probabilities
from benchmarks.teaching.sets import Pair

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
PAIRS_A_STEP = 8
# A GPU gains from batches; a CPU only pays for their padding.
AT_ONCE = PAIRS_A_STEP if DEVICE == "cuda" else 1
# On a CPU, bfloat16 is three times as fast. A GPU has no need of it.
PRECISION = torch.float32 if DEVICE == "cuda" else torch.bfloat16
torch.backends.cuda.matmul.allow_tf32 = True


def train(name: str, pairs: list[Pair], seed: int, learning_rate: float, folder: Path) -> None:
    """One pass over the pairs. The trained model is saved in the folder."""
    network, tokenizer = _load(name)
    rows = [
        {
            "prompt": pair.prompt,
            "chosen": [{"role": "assistant", "content": pair.chosen}],
            "rejected": [{"role": "assistant", "content": pair.rejected}],
        }
        for pair in pairs
    ]
    settings = DPOConfig(
        str(folder),
        num_train_epochs=1,
        beta=0.1,
        per_device_train_batch_size=AT_ONCE,
        gradient_accumulation_steps=PAIRS_A_STEP // AT_ONCE,
        precompute_ref_log_probs=True,
        gradient_checkpointing=False,
        pad_to_multiple_of=None,
        bf16=False,
        use_cpu=DEVICE == "cpu",
        seed=seed,
        save_strategy="no",
        report_to="none",
    )
    trainer = _Trainer(
        network,
        args=settings,
        train_dataset=Dataset.from_list(rows),
        processing_class=tokenizer,
        optimizers=(_ExactAdam(list(network.parameters()), learning_rate), None),
    )
    network.forward = lambda **batch: _outputs(network, batch)
    with redirect_stdout(sys.stderr):
        trainer.train()
    tokenizer.save_pretrained(folder)
    network.save_pretrained(folder)


def margins(name: str, pairs: list[Pair]) -> list[float]:
    """For each pair, the log-probability of the right answer less that of the wrong one."""
    network, tokenizer = _load(name)
    encoded = [_encoded(tokenizer, pair) for pair in pairs]
    order = sorted(range(len(pairs)), key=lambda n: len(encoded[n][0]))
    found: dict[int, float] = {}
    with torch.no_grad():
        for batch in (order[start : start + AT_ONCE] for start in range(0, len(order), AT_ONCE)):
            right, wrong = log_probabilities(network, [encoded[n] for n in batch]).chunk(2)
            found.update(zip(batch, (right - wrong).tolist(), strict=True))
    return [found[n] for n in range(len(pairs))]


def _load(name: str) -> tuple[Any, Any]:
    network = AutoModelForCausalLM.from_pretrained(name, dtype=PRECISION, use_kernels=False).to(DEVICE)
    return network, AutoTokenizer.from_pretrained(name)


def _encoded(tokenizer: Any, pair: Pair) -> tuple[Tokens, Tokens]:
    text = tokenizer.apply_chat_template(pair.prompt, add_generation_prompt=True, tokenize=False)
    answers = (answer + tokenizer.eos_token for answer in (pair.chosen, pair.rejected))
    prompt, chosen, rejected = tokenizer([text, *answers], add_special_tokens=False)["input_ids"]
    return prompt + chosen, prompt + rejected


def _outputs(network: Any, batch: dict[str, Any]) -> Any:
    """What TRL asks of a model. Its own forward pass scores every token of both copies of the prompt."""
    shown = batch["attention_mask"].bool()
    sequences = [row[mask].tolist() for row, mask in zip(batch["input_ids"], shown, strict=True)]
    half = len(sequences) // 2
    sums = log_probabilities(network, list(zip(sequences[:half], sequences[half:], strict=True)))
    # The loss needs only each row's sum, and the other fields only feed TRL's log.
    unlogged = torch.zeros_like(shown[:, 1:])
    return SimpleNamespace(log_probs=sums[:, None], entropy=unlogged, mean_logits=unlogged, is_top1=unlogged)


class _Trainer(DPOTrainer):
    def compute_ref_log_probs(self, model: Any, inputs: dict[str, Any]) -> Any:
        with torch.no_grad():
            return _outputs(model, inputs).log_probs[:, 0].chunk(2)


class _ExactAdam(torch.optim.AdamW):  # type: ignore[misc]
    """Adds its steps up in float32, since bfloat16 weights would round each one away."""

    def __init__(self, weights: list[Any], learning_rate: float) -> None:
        self.copies = [(weight, weight.detach().float().clone()) for weight in weights]
        super().__init__([exact for _, exact in self.copies], learning_rate, weight_decay=0, fused=True)

    def step(self, closure: None = None) -> None:
        for weight, exact in self.copies:
            exact.grad = weight.grad.float()
        super().step()
        for weight, exact in self.copies:
            weight.data.copy_(exact)
            exact.grad = None
