"""Training with TRL's own trainers, and answering a batch endpoint's requests as `vllm run-batch` would."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import torch
import trl
from datasets import Dataset  # type: ignore[import-untyped]
from transformers import AutoModelForCausalLM, AutoTokenizer

from benchmarks import json_lines

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
HALF_PRECISION = DEVICE == "cuda"  # many CPUs only emulate it
ROWS_A_STEP = 8
# A GPU gains from batches; a CPU only pays for their padding.
ROWS_AT_ONCE = ROWS_A_STEP if DEVICE == "cuda" else 1
ANSWERS_AT_ONCE = 32
ANSWER_TOKENS = 56


def train(method: str, base: str, rows: list[dict[str, Any]], folder: Path, **settings: Any) -> None:
    """One pass with `SFT` or `DPO`. The trained model is saved in the folder."""
    config = getattr(trl, f"{method}Config")(
        output_dir=str(folder),
        num_train_epochs=1,
        per_device_train_batch_size=ROWS_AT_ONCE,
        gradient_accumulation_steps=ROWS_A_STEP // ROWS_AT_ONCE,
        model_init_kwargs={"dtype": "float32"},
        bf16=HALF_PRECISION,
        use_cpu=DEVICE == "cpu",
        gradient_checkpointing=False,
        save_strategy="no",
        logging_steps=5,
        report_to="none",
        **settings,
    )
    with redirect_stdout(sys.stderr):
        trainer = getattr(trl, f"{method}Trainer")(base, args=config, train_dataset=Dataset.from_list(rows))
        trainer.train()
    trainer.save_model(str(folder))


def answer(name: str, requests: Path, results: Path) -> None:
    """Greedily. An answer that reaches ANSWER_TOKENS ends there, and is marked as it stands."""
    dtype = torch.bfloat16 if HALF_PRECISION else torch.float32
    network: Any = AutoModelForCausalLM.from_pretrained(name, dtype=dtype).to(DEVICE)
    tokenizer: Any = AutoTokenizer.from_pretrained(name, padding_side="left")
    rows = sorted(json_lines.read(requests), key=lambda row: len(str(row)))
    lines = []
    for start in range(0, len(rows), ANSWERS_AT_ONCE):
        some = rows[start : start + ANSWERS_AT_ONCE]
        prompts = tokenizer.apply_chat_template(
            [row["body"]["messages"] for row in some],
            add_generation_prompt=True,
            padding=True,
            return_tensors="pt",
        ).to(DEVICE)
        tokens = network.generate(**prompts, max_new_tokens=ANSWER_TOKENS, do_sample=False, use_cache=True)
        texts = tokenizer.batch_decode(tokens[:, prompts["input_ids"].shape[1] :], skip_special_tokens=True)
        for row, text in zip(some, texts, strict=True):
            choice = {"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
            response = {"status_code": 200, "body": {"choices": [choice]}}
            lines.append({"custom_id": row["custom_id"], "response": response})
    json_lines.write(results, lines)
