import pytest

pytestmark = pytest.mark.models


def test_reading_the_prompt_once_gives_the_margins_of_reading_it_twice():
    import torch
    from transformers import LlamaConfig, LlamaForCausalLM

    from benchmarks.teaching.likelihood import log_probabilities

    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    network = LlamaForCausalLM(LlamaConfig(vocab_size=20, initializer_range=0.5, **sizes))
    pairs = [([1, 2, 3, 4, 5, 6], [1, 2, 3, 7, 5, 8, 6]), ([9, 8, 7], [9, 3])]

    def whole(tokens):
        row = torch.tensor([tokens])
        return -network(row, labels=row).loss.item() * (len(tokens) - 1)

    right, wrong = log_probabilities(network, pairs).chunk(2)
    assert (right - wrong).tolist() == pytest.approx([whole(a) - whole(b) for a, b in pairs], abs=1e-3)
