"""Configs resolve as transformers reads them. tests/peers/agree_models.py runs the real thing."""

import json

import pytest
from io_support import BHTD, HALF, assert_close, ladder, refusal, rope, rotated, sample

L0 = "original_max_position_embeddings"
SIZES = {"hidden_size": 256, "num_attention_heads": 4, "max_position_embeddings": 8192}
LLAMA = {"model_type": "llama", **SIZES}
GEMMA = {"model_type": "gemma3_text", "rope_scaling": {"rope_type": "linear", "factor": 8}}
YARN = {"type": "yarn", "factor": 4, L0: 1024}


def options_for(cli, config, options):
    text = config if isinstance(config, bytes) else json.dumps(config).encode()
    (cli.folder / "config.json").write_bytes(text)
    return *BHTD, "--config", "config.json", *options.split()


def resolve(cli, config, options="", head=64):
    spec = options_for(cli, config, options)
    rotated(cli, sample(1, 1, 2, head), *spec)
    return cli.json("apply", "x.npy", "-o", "y.npy", *spec)["description"]


CASES = [
    (LLAMA, "", 64, {"model": "llama", "pairing": "half", "theta": 1e4, "rotary_dim": 64}),
    ({**LLAMA, "partial_rotary_factor": 0.5}, "", 64, {"rotary_dim": 64}),
    ({**LLAMA, "rope_theta": 5, "rope_parameters": {"rope_theta": 7}}, "", 64, {"theta": 7}),
    ({**LLAMA, "rope_parameters": {"rope_theta": 7}, "rope_scaling": YARN}, "", 64, {"theta": 1e4}),
    ({**LLAMA, "rope_scaling": YARN, L0: 512}, "", 64, {"original_length": 512}),
    (
        {**LLAMA, "rope_scaling": {**YARN, "factor": None, "beta_fast": 0}},
        "",
        64,
        {"factor": 8, "beta_fast": None},
    ),
    ({**LLAMA, "rope_scaling": {**YARN, "type": "dynamic"}}, "", 64, {"original_length": 8192}),
    ({**LLAMA, "rope_scaling": YARN}, "--factor 2 --theta 9", 64, {"factor": 2, "theta": 9}),
    (
        {**LLAMA, "rope_scaling": {**YARN, "attention_factor": 2}},
        "--schedule default",
        64,
        {"schedule": None, "gain": None},
    ),
    ({**LLAMA, "rope_scaling": {"type": "new"}}, "--schedule linear --factor 2", 64, {"factor": 2}),
    (
        {"model_type": "llava", "text_config": {"model_type": "cohere"}},
        "",
        32,
        {"pairing": "adjacent", "theta": 5e5},
    ),
    (
        {"model_type": "gpt_neox", "rope_theta": 5, "rotary_emb_base": 7, **SIZES},
        "",
        64,
        {"theta": 7, "rotary_dim": 16},
    ),
    (
        {"model_type": "gptj", "n_embd": 512, "n_head": 4, "rope_theta": 5},
        "",
        128,
        {"theta": 1e4, "rotary_dim": 64},
    ),
    ({"model_type": "phi", **SIZES}, "", 32, {"head_dim": 32, "rotary_dim": 32}),
    ({"model_type": "nanochat"}, "", 64, {"clockwise": True}),
    ({"model_type": "gpt_oss", "rope_scaling": None}, "", 64, {"factor": 32, "untruncated": True}),
    (GEMMA, "--layer-type full_attention", 256, {"theta": 1e6, "factor": 8}),
    (GEMMA, "--layer-type sliding_attention", 256, {"theta": 1e4, "factor": None}),
    ({**GEMMA, "layer_types": ["sliding_attention"]}, "", 256, {"theta": 1e4}),
    ({"model_type": "gemma4"}, "--layer-type full_attention", 512, {"moving_pairs": 64}),
    (
        {"model_type": "qwen3_vl_text"},
        "",
        128,
        {"mrope_section": [24, 20, 20], "mrope_interleaved": True},
    ),
    (
        {"model_type": "qwen3_vl_text"},
        "--axes 64,64",
        128,
        {"axes": [64, 64], "mrope_section": None},
    ),
    (
        {"model_type": "qwen2_vl", "vision_config": {"num_heads": 16}},
        "--layer-type vision",
        80,
        {"axes": [40, 40]},
    ),
    ({**SIZES, "model_type": "new", "rotary_pct": 0.5}, "--pairing gptj", 64, {"rotary_dim": 32}),
]


@pytest.mark.parametrize(("config", "options", "head", "expected"), CASES)
def test_resolved(cli, config, options, head, expected):
    resolved = resolve(cli, config, options, head)
    assert {key: resolved.get(key) for key in expected} == expected


@pytest.mark.parametrize("head", [64, 192])
def test_deepseek_turns_its_trailing_slice(cli, head):
    x = sample(1, 2, 5, head)
    y = rotated(cli, x, *options_for(cli, {"model_type": "deepseek_v3", "head_dim": 64}, ""))
    assert_close(y, rope(x, ladder(64), pairing="adjacent-to-half", start=head - 64))


def test_as_people_save_it(cli):
    text = (
        b'\xef\xbb\xbf{\r\n"model_type": "llama", "hidden_size": 2.56e2, "rope_theta": 1e4,\r\n'
        b'"num_attention_heads": 4.0, "head_dim": null, "rope_scaling": null, "note": "NaN \\" [",'
        b'"limit": [0, Infinity, -Infinity, NaN], "max": 1000000000000000019884624838656}\r\n'
    )
    assert resolve(cli, text) == resolve(cli, LLAMA)
    assert resolve(cli, LLAMA, "--config .") == resolve(cli, LLAMA)


@pytest.mark.parametrize(
    ("config", "options", "cause"),
    [
        ({**LLAMA, "model_type": "new"}, "", "--pairing"),
        ({"model_type": "gpt2"}, " ".join(HALF), "has no RoPE"),
        ({"model_type": "falcon", "alibi": True}, "", "has no RoPE"),
        ({"model_type": "cohere2"}, "--layer-type full_attention", "have no RoPE"),
        ({**LLAMA, "rope_scaling": {"type": "new"}}, "", "'new' is an unknown schedule"),
        ({**LLAMA, "rope_scaling": {"type": "linear"}}, "", "needs --factor"),
        ({**LLAMA, "rope_scaling": "linear"}, "", "rope_scaling is not an object"),
        ({**LLAMA, "rope_theta": 0}, "", "must be positive"),
        ({**LLAMA, "rope_theta": "10000"}, "", "rope_theta is not a finite number"),
        ({**LLAMA, "rope_theta": float("nan")}, "", "rope_theta is not a finite number"),
        ({**LLAMA, "num_attention_heads": 0}, "", "head size"),
        ({**LLAMA, "head_dim": 128}, "", "128 in config.json, but 64 in the tensor"),
        ({**LLAMA, "rope_scaling": {"type": "su", "short_factor": "x.npy"}}, "", "not a list"),
        (GEMMA, "", "--layer-type full_attention or sliding_attention"),
        (GEMMA, "--layer-type global", "no layer type 'global'"),
        (LLAMA, "--layer-type vision", "no layer type 'vision'"),
        ({"name": "a package"}, " ".join(HALF), "not a model's config"),
        ({"format": "ropelab-result", "ropelab": "0.1.0"}, " ".join(HALF), "not a model's config"),
        ([1, 2], "", "not an object"),
        (b'{"model_type": "llama",\n', "", "line 2"),
        (b"", "", "not JSON"),
    ],
)
def test_refused(cli, config, options, cause):
    assert cause in refusal(cli, sample(1, 1, 2, 64), *options_for(cli, config, options))
