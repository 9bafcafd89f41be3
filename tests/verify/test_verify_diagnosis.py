"""What a failure is called, what it recovers, and where it points."""

import json
import struct

import numpy as np
import pytest
from rope_cases import LLAMA3, ROUNDED_ONCE, YARN, arguments, assert_found, make, verify
from rope_styles import frequencies, narrow


@pytest.mark.parametrize("dtype", ["f32", "bf16"])
@pytest.mark.parametrize("tokens", [1, 9])
@pytest.mark.parametrize(
    ("changes", "faults"),
    [
        ({"theta": 68248}, ["theta"]),
        ({"pairing": "adjacent", "theta": 1e4}, ["pairing", "theta"]),
        ({"rotary_dim": 64, "clockwise": True}, ["rotary-dim", "direction"]),
        ({"rotary_dim": 32, "rotary_start": 96}, ["rotary-dim"]),
        ({"gain": 0.125, "theta": 1e6}, ["gain", "theta"]),
        ({"schedule": "linear", "factor": 4}, ["scaling"]),
        (
            {"pairing": "adjacent", "clockwise": True, "theta": 1e4},
            ["pairing", "direction", "theta"],
        ),
    ],
)
def test_parameters_are_recovered_and_the_printed_options_pass(cli, dtype, tokens, changes, faults):
    kernel, x = make(dtype, (2, 3, tokens, 128), offset=1630, theta=5e5)
    answer = verify(cli, kernel, x, kernel.but(**changes)(x), status=1)
    assert answer["faults"] == faults
    assert_found(answer["found"], changes, 2e-3)
    cli("verify", "x.npy", "y.npy", "--layout", "bhtd", *answer["options"].split())


@pytest.mark.parametrize("dtype", ["f32", "bf16"])
@pytest.mark.parametrize(("described", "used"), [(0, 2842), (70000, 69991), (300, 0), (5, 120000)])
def test_the_offset_is_recovered_exactly(cli, dtype, described, used):
    kernel, x = make(dtype, offset=described)
    y = kernel.but(positions=kernel.positions - described + used)(x)
    answer = verify(cli, kernel, x, y, status=1)
    assert (answer["faults"], answer["found"]["offset"]) == (["offset"], used)


def test_a_fault_outside_the_sample_is_not_passed_over(cli):
    kernel, x = make(shape=(1, 16, 300, 64))
    y = kernel.but(pairing="adjacent")(x)
    y[0, 5, 123, 7] = narrow(y[0, 5, 123, 7] + 0.25, "bf16")
    answer = verify(cli, kernel, x, y, status=1)
    assert (answer["faults"], answer["found"]) == (["unexplained"], {})
    assert "neighbouring" in answer["findings"][0]["what"]
    y[0, 5, 123] = 0
    answer = verify(cli, kernel, x, y, status=1)
    assert answer["faults"] == ["pairing", "unwritten"]
    assert "(head 5; token 123)" in answer["findings"][1]["what"]


def test_a_small_fault_in_f32_is_not_put_down_to_narrow_tables(cli):
    kernel, x = make("f32")
    noise = 1e-4 * np.random.default_rng(1).standard_normal((16, 64))
    y = kernel.but(on_angle=lambda angle: angle + np.float32(noise))(x)
    assert verify(cli, kernel, x, y, status=1)["faults"] == ["unexplained"]


@pytest.mark.parametrize("offset", [2136, 2_000_000])
def test_frequencies_so_fast_that_any_angle_fits_explain_nothing(cli, offset):
    kernel, x = make("f32", (1, 3, 7, 256), offset, theta=5e5)
    noise = np.float32(np.random.default_rng(1).uniform(0, 6, (3, 7, 128)))
    y = kernel.but(on_angle=lambda angle: angle + noise)(x)
    assert verify(cli, kernel, x, y, status=1)["faults"] == ["unexplained"]
    cli("identify", *arguments(cli, kernel, x, y)[:6], status=1)


def test_a_bent_ladder_is_returned(cli):
    kernel, x = make("f32", offset=200)
    faulty = kernel.but(**LLAMA3 | {"theta": 1e4})
    answer = verify(cli, kernel, x, faulty(x), status=1)
    assert answer["faults"] == ["scaling"]
    assert answer["found"]["frequencies"] == pytest.approx(frequencies(faulty.rope), rel=1e-3)


def test_a_schedule_dropped_with_its_gain_is_one_fault(cli):
    kernel, x = make(offset=9000, **YARN)
    answer = verify(cli, kernel, x, kernel.but(rope=kernel.rope.plain())(x), status=1)
    assert (answer["faults"], answer["found"]["gain"]) == (["scaling"], 1)


def test_a_transposed_output_is_layout(cli):
    kernel, x = make(shape=(2, 4, 6, 64))
    y = kernel(x).transpose(0, 2, 1, 3).reshape(x.shape)
    assert verify(cli, kernel, x, y, status=1)["faults"] == ["layout"]


@pytest.mark.parametrize("dtype", ["f32", "bf16"])
@pytest.mark.parametrize("spread", [0, 0.3])
def test_a_norm_before_the_rope_is_said(cli, dtype, spread):
    kernel, x = make(dtype)
    weight = 1 + spread * np.random.default_rng(1).standard_normal(128)
    normed = narrow(weight * x / np.sqrt(np.mean(x**2, -1, keepdims=True)), dtype)
    text = cli("verify", *arguments(cli, kernel, x, kernel(normed)), status=1).stdout
    assert "input-mismatch" in text and "position 0" in text and "norm" in text


def test_errors_are_placed_on_every_axis(cli):
    kernel, x = make("f32", (3, 4, 16, 128))
    y = kernel(x)
    y[1, 2:, [3, 9], 70] += 1
    where = verify(cli, kernel, x, y, status=1)["where"]
    assert where["text"] == "batch row 1; heads 2-3; tokens 3, 9; pair 6"


def save_tables(cli, kernel):
    cos, sin = kernel.tables(kernel.angles())
    for name, table in ("cos", cos), ("sin", sin):
        np.save(cli.folder / f"{name}.npy", np.float32(table[:, 0]))
    return "--cos", "cos.npy", "--sin", "sin.npy", "--table-width", "half"


def test_tables_of_any_values_are_taken_as_given(cli):
    kernel, x = make("f32", style=ROUNDED_ONCE)
    kernel = kernel.but(on_table=lambda table: 3 * table + 0.5)
    words = *arguments(cli, kernel, x, kernel(x))[:4], *save_tables(cli, kernel)
    assert cli.json("verify", *words, "--pairing", "half")["grade"] == "exact"
    assert cli.json("verify", *words, "--pairing", "adjacent", status=1)["faults"] == ["pairing"]


@pytest.mark.parametrize("dtype", ["f32", "bf16"])
def test_tables_are_checked_against_a_description(cli, dtype):
    kernel, x = make(dtype, offset=500, theta=5e5)
    assert verify(cli, kernel, x, kernel(x), *save_tables(cli, kernel))["grade"] == "standard"
    faulty = kernel.but(theta=1e4)
    answer = verify(cli, kernel, x, faulty(x), *save_tables(cli, faulty), status=1)
    assert (answer["faults"], answer["found"]["theta"]) == (["theta"], 1e4)
    assert (answer["kernel"]["verdict"], answer["tables"]["verdict"]) == ("pass", "fail")


@pytest.mark.parametrize("gain", [None, 1.125, 1.5])
def test_float32_tables_for_a_bf16_tensor_are_no_bias(cli, gain):
    kernel, x = make(shape=(1, 1, 4096, 64), style=ROUNDED_ONCE, gain=gain)
    assert verify(cli, kernel, x, kernel(x), *save_tables(cli, kernel))["grade"] == "exact"


def save_dump(path, calls, version=1):
    """Each call is (step, layer, before, after, first position)."""
    tensors, listed = {}, []
    for step, layer, before, after, first in calls:
        names = {key: f"{step}.{layer}.{key}" for key in ("before", "after", "positions")}
        values = before, after, first + np.arange(before.shape[2])[None]
        tensors |= dict(zip(names.values(), map(np.float32, values), strict=True))
        listed.append({"step": step, "layer": layer, "tensor": "q", "options": {"layout": "bhtd"}})
        listed[-1] |= names
    config = {"model_type": "llama", "head_dim": 128, "rope_theta": 1e4}
    contents = json.dumps({"version": version, "config": config, "calls": listed})
    header, start = {"__metadata__": {"ropelab_capture": contents}}, 0
    for name, tensor in tensors.items():
        span = [start, start := start + tensor.nbytes]
        header[name] = {"dtype": "F32", "shape": tensor.shape, "data_offsets": span}
    text = json.dumps(header).encode()
    data = b"".join(tensor.tobytes() for tensor in tensors.values())
    path.write_bytes(struct.pack("<Q", len(text)) + text + data)


def test_a_dump_reports_its_first_bad_layer(cli):
    kernel, x = make("f32", offset=1)
    first, path = x[:, :, :1], cli.folder / "dump.safetensors"
    undecided = [(0, layer, first, first, 0) for layer in range(3)]
    save_dump(path, undecided)
    assert "No call decides" in cli("verify", path, status=3).stdout
    save_dump(path, undecided + [(1, layer, x, kernel(x), 1) for layer in range(3)])
    answer = cli.json("verify", path)
    assert (answer["grade"], len(answer["accuracy"])) == ("standard", 6)
    outputs = kernel(x), kernel.but(theta=1e6)(x), x
    save_dump(path, undecided + [(1, layer, x, y, 1) for layer, y in enumerate(outputs)])
    answer = cli.json("verify", path, status=1)
    assert (answer["first_bad_layer"], answer["faults"]) == (1, ["theta"])
    assert "first bad layer is 1" in cli("verify", path, status=1).stdout


def test_what_is_no_dump_is_refused(cli):
    kernel, x = make("f32")
    arguments(cli, kernel, x, x)
    assert "BEFORE and AFTER" in cli.refusal("verify", "x.npy")
    save_dump(cli.folder / "dump.safetensors", [(0, 0, x, x, 0)], version=2)
    assert "version" in cli.refusal("verify", "dump.safetensors")
    save_dump(cli.folder / "dump.safetensors", [])
    assert "no RoPE call" in cli.refusal("verify", "dump.safetensors")
