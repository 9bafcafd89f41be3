"""Verdicts, grades, bias, and what the data cannot decide."""

import xml.etree.ElementTree as xml
from dataclasses import replace

import numpy as np
import pytest
from rope_cases import IN_DTYPE, LLAMA3, ROUNDED_ONCE, YARN, arguments, make, truncated, verify
from rope_styles import DTYPES, STYLES, narrow


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("pairing", ["half", "adjacent", "adjacent-to-half"])
def test_our_own_kernel_is_exact_at_the_last_position(cli, dtype, pairing):
    kernel, x = make(dtype, offset=2**31 - 20, pairing=pairing, rotary_dim=96, **YARN)
    spec = arguments(cli, kernel, x, x)[2:]
    for more in [], ["--backward"]:
        cli("apply", "x.npy", "-o", "y.npy", *spec, *more)
        answer = cli.json("verify", "x.npy", "y.npy", *spec, *more, "--require", "exact")
        assert answer["grade"] == "exact"
        assert answer["worst"]["error"] <= answer["worst"]["bound"]


def test_float32_angles_are_standard_and_fail_when_exact_is_required(cli):
    kernel, x = make("f32", offset=5000)
    assert verify(cli, kernel, x, kernel(x))["grade"] == "standard"
    answer = verify(cli, kernel, x, kernel(x), "--require", "exact", status=1)
    assert (answer["grade"], answer["faults"]) == (None, ["precision"])
    assert answer["worst"]["error"] > answer["worst"]["bound"]


def test_f64_is_exact_only_to_its_own_precision(cli):
    kernel, x = make("f64", offset=3)
    spec = arguments(cli, kernel, x, x)[2:]
    for scale in 1, 1e200, 1e-200:
        np.save(cli.folder / "x.npy", x * scale)
        cli("apply", "x.npy", "-o", "y.npy", *spec)
        cli("verify", "x.npy", "y.npy", *spec, "--require", "exact")
        np.save(cli.folder / "y.npy", np.load(cli.folder / "y.npy") * (1 + 2e-15))
        cli("verify", "x.npy", "y.npy", *spec, "--require", "exact", status=1)


def test_a_short_prompt_cannot_show_dropped_llama3_scaling(cli):
    kernel, x = make(shape=(1, 32, 16, 128), **LLAMA3)
    dropped = kernel.but(rope=kernel.rope.plain())
    for y in kernel(x), dropped(x):
        answer = verify(cli, kernel, x, y, status=3)
        assert (answer["verdict"], answer["grade"]) == ("inconclusive", None)
    there = kernel.positions - 15 + answer["deciding_position"]
    kernel, dropped = kernel.but(positions=there), dropped.but(positions=there)
    assert verify(cli, kernel, x, kernel(x))["verdict"] == "pass"
    assert verify(cli, kernel, x, dropped(x), status=1)["faults"] == ["scaling"]


def test_dynamic_scaling_is_decided_only_past_its_length(cli):
    kernel, x = make(schedule="dynamic", factor=2, original_length=4096, sequence_length=16)
    assert verify(cli, kernel, x, kernel(x), status=3)["deciding_position"] >= 4096


def test_a_factor_of_one_is_no_scaling(cli):
    kernel, x = make(schedule="linear", factor=1)
    assert verify(cli, kernel, x, kernel(x))["verdict"] == "pass"


@pytest.mark.parametrize("fill", [None, 0, np.nan])
def test_data_that_cannot_turn_is_inconclusive(cli, fill):
    kernel, x = make(shape=(1, 4, 1 if fill is None else 9, 64))
    x = x if fill is None else np.full_like(x, fill)
    assert "unrotated input would pass" in verify(cli, kernel, x, x, status=3)["reason"]


def test_empty_tensors_are_inconclusive(cli):
    for shape in (1, 4, 0, 64), (0, 4, 3, 64), (2, 0, 3, 64):
        np.save(cli.folder / "x.npy", np.zeros(shape, np.float32))
        spec = "--layout", "bhtd", "--pairing", "half", "--heat-map", "map.svg"
        assert "empty" in cli("verify", "x.npy", "x.npy", *spec, status=3).stdout
        cli("identify", "x.npy", "x.npy", *spec[:2], status=3)
        cli("compare", "x.npy", "x.npy")


def test_untested_lists_what_short_positions_hide(cli):
    short, x = make("f32", shape=(2, 3, 9, 64))
    assert {"precision", "positions"} <= set(verify(cli, short, x, short(x))["untested"])
    far = short.but(positions=short.positions + np.array([5000, 300])[:, None, None])
    assert verify(cli, far, x, far(x))["untested"] == []


@pytest.mark.parametrize("style", [ROUNDED_ONCE, STYLES["ONNX Runtime AVX2"], IN_DTYPE])
@pytest.mark.parametrize("described", [{}, YARN])
def test_a_truncating_store_fails(cli, style, described):
    kernel, x = make(shape=(1, 4, 64, 128), offset=900, style=style, **described)
    answer = verify(cli, kernel, x, kernel.but(store=truncated)(x), status=1)
    assert answer["faults"] == ["rounding"]
    assert "where" not in answer


@pytest.mark.parametrize("factor", [1.015, 0.985, 1.004, 0.995])
@pytest.mark.parametrize("described", [{}, YARN])
def test_a_small_error_of_gain_fails(cli, factor, described):
    kernel, x = make(shape=(1, 4, 64, 128), offset=900, **described)
    gain = factor * kernel.rope.amplitude()
    answer = verify(cli, kernel, x, kernel.but(gain=gain)(x), status=1)
    assert answer["faults"] == ["gain"]
    assert answer["found"]["gain"] == pytest.approx(gain, rel=1e-3)


def test_bias_is_named_beside_another_fault(cli):
    kernel, x = make(shape=(1, 4, 64, 128), style=ROUNDED_ONCE)
    y = kernel.but(store=truncated, pairing="adjacent")(x)
    assert verify(cli, kernel, x, y, status=1)["faults"] == ["pairing", "rounding"]


@pytest.mark.parametrize("shape", [(1, 2048, 1, 64), (64, 8, 2, 64), (1, 2, 1024, 64)])
@pytest.mark.parametrize("gain", [None, 1.1386, 1.0039, 1.99])
def test_errors_that_repeat_are_no_bias(cli, shape, gain):
    kernel, x = make(shape=shape, offset=1, gain=gain, theta=1e6)
    steady = np.broadcast_to(np.repeat([1.0, 0.01171875], 32), shape)
    for values in x, np.ones(shape), steady, np.broadcast_to(x[:1, :1, :1], shape):
        assert verify(cli, kernel, values, kernel(values))["verdict"] == "pass"


@pytest.mark.parametrize("dtype", ["bf16", "f16"])
def test_a_float_dump_is_judged_at_the_type_that_it_fits(cli, dtype):
    kernel, x = make(dtype, offset=40)
    words = arguments(cli, kernel, x, kernel(x), dumped="f32")
    assert f"judged as {dtype}" in cli("verify", *words).stdout
    assert cli.json("verify", *words)["precision"] == dtype
    assert cli.json("verify", *words, "--precision", "f32", status=1)["faults"] == ["precision"]


def test_the_two_dtypes_may_differ(cli):
    kernel, x = make("bf16", style=replace(ROUNDED_ONCE, widens=True))
    assert verify(cli, kernel, x, kernel(x))["grade"] == "exact"
    kernel, x = make("f32", rotary_dim=64, style=ROUNDED_ONCE)
    words = arguments(cli, kernel, x, kernel(x))
    np.save(cli.folder / "y.npy", kernel(x).astype(np.float16))
    assert cli.json("verify", *words)["precision"] == "f16"


def test_declared_float32_work_holds_a_16_bit_tensor_to_more(cli):
    kernel, x = make(offset=40)
    verify(cli, kernel, x, kernel(x), "--precision", "f32", status=1)
    verify(cli, kernel, x, kernel.but(style=ROUNDED_ONCE)(x), "--precision", "f32")


def test_other_channels_must_not_change(cli):
    kernel, x = make("f32", rotary_dim=64)
    y = kernel(x)
    y[0, 1, 2, 100] = np.nextafter(np.float32(y[0, 1, 2, 100]), np.float32(9))
    answer = verify(cli, kernel, x, y, status=1)
    assert (answer["stray_channels"], answer["worst"]["channel"]) == (1, 100)


def test_inputs_that_are_not_finite_or_overflow_are_counted_and_hide_nothing(cli):
    kernel, x = make("f16", offset=1)
    x[0, 0, 0, [0, 64]], x[0, 1, 1, 3], x[0, 2, 2, 5] = narrow(6e4, "f16"), np.inf, np.nan
    y = kernel(x)
    assert verify(cli, kernel, x, y)["skipped_pairs"] == 3
    y[0, 1, 1, 4] = np.inf
    assert verify(cli, kernel, x, y, status=1)["failing_pairs"] == 1


def test_threads_and_layout_change_neither_figures_nor_hashes(cli):
    kernel, x = make(shape=(2, 8, 300, 64))
    y = kernel(x)
    one = verify(cli, kernel, x, y, "--label", "mine")
    other = verify(cli, kernel, x, y, "--label", "mine", "--threads", 3, layout="bthd")
    assert one["accuracy"] == other["accuracy"]
    assert one["rms_error"] == other["rms_error"]
    (rounded_once,) = verify(cli, kernel, x, kernel.but(style=ROUNDED_ONCE)(x))["accuracy"]
    assert rounded_once["input_hash"] == one["accuracy"][0]["input_hash"]
    assert rounded_once["output_hash"] != one["accuracy"][0]["output_hash"]


def test_the_heat_map_marks_failures_alone(cli):
    def dark_cells(y, status):
        verify(cli, kernel, x, y, "--heat-map", "map.svg", status=status)
        cells = xml.parse(cli.folder / "map.svg").iterfind(".//{*}rect[@height='1']")
        return [(c.get("x"), c.get("y")) for c in cells if c.get("fill") == "#3b1000"]

    kernel, x = make("f32")
    y = kernel(x)
    assert dark_cells(y, 0) == []
    y[0, 2, 7, 64 + 5] += 1
    assert dark_cells(y, 1) == [("7", "5"), ("7", "2")]


def test_bad_usage(cli):
    kernel, x = make()
    words = arguments(cli, kernel, x, x)
    assert "exact" in cli.refusal("verify", *words, "--require", "best")
    assert "--threads" in cli.refusal("verify", *words, "--threads", 0)
    assert "map.svg" in cli.refusal("verify", *words, "--heat-map", "missing/map.svg")
    assert ".svg" in cli.refusal("verify", *words, "--heat-map", "x.npy")
    np.save(cli.folder / "y.npy", np.zeros((1, 4, 15, 128), np.float32))
    assert "shapes differ" in cli.refusal("verify", *words)
    np.save(cli.folder / "y.npy", np.zeros(x.shape, np.int32))
    assert "y.npy" in cli.refusal("verify", *words)
    np.save(cli.folder / "x.npy", np.zeros((1, 2**17), np.float16))
    assert "limit" in cli.refusal("verify", "x.npy", "x.npy", "--pairing", "half")


def test_the_worst_change_outside_the_slice_is_the_largest(cli):
    kernel, x = make("f32", rotary_dim=32)
    y = kernel(x)
    y[0, 1, 2, [40, 50, 60]] += [0.01, 2, 0.5]
    assert verify(cli, kernel, x, y, status=1)["worst"]["channel"] == 50
    y[0, 1, 2, 45] = np.nan
    assert verify(cli, kernel, x, y, status=1)["worst"]["channel"] == 45


def test_an_error_is_a_share_or_a_multiple_of_its_bound(cli):
    kernel, x = make()
    assert " of the bound)" in cli("verify", *arguments(cli, kernel, x, kernel(x))).stdout
    words = arguments(cli, kernel, x, narrow(kernel(x) * 1.1, "bf16"))
    assert " times the bound)" in cli("verify", *words, status=1).stdout
