"""Captures transformers models, and verifies each dump with no other argument."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch
import transformers

BUILD = Path(os.environ.get("ROPELAB_BUILD", Path(__file__).parents[2] / "build")).resolve()
sys.path.insert(0, str(BUILD / "python"))
import ropelab  # noqa: E402

TEXT = (
    "A rotary embedding turns each pair of channels through an angle that grows with the token's "
    "position, so that the score of a query and a key depends only on how far apart they are. "
)
SMALL = {
    "hidden_size": 128,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "vocab_size": 256,
    "pad_token_id": 0,
    "bos_token_id": 1,
    "eos_token_id": 2,
}
ALTERNATING = {"layer_types": ["sliding_attention", "full_attention"], "head_dim": 32}
EXPERTS = {"num_local_experts": 2, "num_experts_per_tok": 1}
LATENT = {
    "num_key_value_heads": 4,
    "q_lora_rank": 16,
    "kv_lora_rank": 16,
    "first_k_dense_replace": 2,
}
FAMILIES = {
    "qwen3": {},
    "phi": {},
    "gemma3_text": ALTERNATING,
    "gpt_neox": {},
    "gptj": {"rotary_dim": 16},
    "cohere": {},
    "glm": {},
    "gpt_oss": ALTERNATING | EXPERTS,
    "llama4_text": EXPERTS | {"intermediate_size_mlp": 64},
    "deepseek_v2": LATENT | {"num_experts_per_tok": 1},
    "deepseek_v3": LATENT,
    "gemma4_text": ALTERNATING | {"vocab_size_per_layer_input": 256, "global_head_dim": 64},
}


def random_model(model_type, **changes):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(model_type, **SMALL | changes)
    return transformers.AutoModelForCausalLM.from_config(config).eval()


def random_tokens(rows, count):
    return torch.randint(3, 256, (rows, count), generator=torch.Generator().manual_seed(0))


def llama(dtype):
    """SmolLM2 and a text or, if it cannot be had, random weights and tokens."""
    for name in "HuggingFaceTB/SmolLM2-135M", "HuggingFaceTB/SmolLM2-135M-Instruct":
        try:
            model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=dtype)
            tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        except OSError:
            continue
        print(f"\n{name} in {dtype}")
        return model, tokenizer(TEXT * 4, return_tensors="pt").input_ids
    print(f"\nSmolLM2 could not be had: using RANDOM weights in {dtype}")
    model = random_model("llama")
    for parameter in model.parameters():  # model.to would round the frequencies too
        parameter.data = parameter.data.to(dtype)
    return model, random_tokens(1, 160)


def prefill_and_decode(model, tokens, path):
    with torch.no_grad(), ropelab.capture(model, path):
        cache = model(tokens[:, :-2], use_cache=True).past_key_values
        for token in tokens[:, -2:].split(1, dim=1):
            model(token, past_key_values=cache)
    return verified(path)


def verified(path):
    done = subprocess.run([BUILD / "ropelab", "verify", path, "--json"], capture_output=True)
    assert done.returncode != 2, done.stderr.decode()
    report = ropelab.verify(path)
    assert json.loads(done.stdout)["verdict"] == report.verdict
    return report


def calls_in(path):
    with open(path, "rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
    calls = json.loads(header["__metadata__"]["ropelab_capture"])["calls"]
    return sorted((call["step"], call["layer"], call["tensor"]) for call in calls)


def every_call(steps, layers):
    return [(s, layer, x) for s in range(steps) for layer in range(layers) for x in "kq"]


@pytest.fixture
def dump(tmp_path):
    return tmp_path / "dump.safetensors"


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=str)
def test_real_activations_pass_until_the_rotary_module_is_cast(dtype, dump):
    model, tokens = llama(dtype)
    report = prefill_and_decode(model, tokens, dump)
    assert report.verdict == "pass", report
    assert calls_in(dump) == every_call(3, model.config.num_hidden_layers)

    model.model.rotary_emb.to(torch.bfloat16)
    report = prefill_and_decode(model, tokens, dump)
    assert (report.verdict, report.faults) == ("fail", ["precision"]), report


@pytest.mark.parametrize("model_type", FAMILIES)
def test_families_pass(model_type, dump):
    model = random_model(model_type, **FAMILIES[model_type])
    report = prefill_and_decode(model, random_tokens(2, 40), dump)
    assert report.verdict == "pass", report
    assert calls_in(dump) == every_call(3, 2)


def test_generation_with_padding_and_as_many_tokens_as_heads(dump):
    model, tokens = random_model("llama"), random_tokens(2, 4)
    mask = torch.tensor([[0, 0, 1, 1], [1, 1, 1, 1]])
    with ropelab.capture(model, dump):
        model.generate(tokens, attention_mask=mask, min_new_tokens=4, max_new_tokens=4)
    assert verified(dump).verdict == "pass"
    assert calls_in(dump) == every_call(4, 2)


def test_three_position_axes(dump):
    rope = {"rope_type": "default", "rope_theta": 1e6, "mrope_section": [4, 6, 6]}
    config = transformers.Qwen2VLTextConfig(**SMALL, rope_parameters=rope)
    model = transformers.Qwen2VLTextModel(config)
    with ropelab.capture(model, dump):
        model(random_tokens(2, 9), position_ids=random_tokens(6, 9).view(3, 2, 9))
    assert verified(dump).verdict == "pass"


def test_frequencies_left_by_a_longer_call_are_named(dump):
    rope = {"rope_type": "dynamic", "rope_theta": 1e4, "factor": 2.0}
    model = random_model("llama", max_position_embeddings=32, rope_parameters=rope)
    assert prefill_and_decode(model, random_tokens(1, 200), dump).verdict == "pass"
    assert prefill_and_decode(model, random_tokens(1, 60), dump).faults == ["scaling"]


def test_the_model_is_left_as_it_was(dump):
    model, tokens = random_model("llama"), random_tokens(1, 8)
    source = sys.modules[type(model).__module__]
    function, expected = source.apply_rotary_pos_emb, model(tokens).logits
    with pytest.raises(KeyError), ropelab.capture(model, dump):
        assert torch.equal(model(tokens).logits, expected)
        raise KeyError
    assert source.apply_rotary_pos_emb is function and not dump.exists()
    assert not any(m._forward_hooks or m._forward_pre_hooks for m in model.modules())


def test_what_cannot_be_hooked_says_what_to_dump(dump):
    for model in random_model("gpt2"), torch.nn.Linear(2, 2), random_model("llama"):
        with pytest.raises(RuntimeError, match="Dump by hand"), ropelab.capture(model, dump):
            pass
    assert not dump.exists()


if __name__ == "__main__":
    sys.exit(pytest.main([__file__, "-q", "-s", "-p", "no:anyio", *sys.argv[1:]]) != 0)
