"""SPEC from options alone: layouts, positions, schedules, axes and tables."""

import numpy as np
import pytest
from io_support import BHTD, HALF, assert_close, ladder, refusal, rope, rotated, sample, turn

X = sample(2, 3, 5, 16)
W = ladder(16)
AT = 200 + np.arange(5)


def commas(values):
    return ",".join(map(str, values))


@pytest.mark.parametrize("layout", ["bhtd", "bthd", "tbhd", "thd", "htd", "btd", "td"])
@pytest.mark.parametrize("shape", [(2, 3, 5), (3, 2, 700), (700, 2, 3), (2, 700, 3)])
def test_layouts_across_blocks(cli, layout, shape):
    sizes = [size if axis in layout else 1 for axis, size in zip("bht", shape, strict=True)]
    x = sample(*sizes, 64)
    positions = np.random.default_rng(0).uniform(-999, 999, (sizes[0], sizes[2]))
    stored = np.ascontiguousarray(np.einsum(f"bhtd->{layout}", x))
    y = rotated(cli, stored, "--layout", layout, *HALF, positions=positions)
    assert_close(y, np.einsum(f"bhtd->{layout}", rope(x, positions=positions[:, None])))


@pytest.mark.parametrize("layout", ["bthd", "btd"])
def test_packed_heads(cli, layout):
    packed = X.swapaxes(1, 2).reshape(2, 5, 48)
    y = rotated(cli, packed, "--layout", layout, "--heads", 3, *HALF)
    assert_close(y, rope(X).swapaxes(1, 2).reshape(2, 5, 48))


def yarn(low, high):
    ramp = np.clip((np.arange(8) - low) / (high - low), 0, 1)
    return W * (1 - ramp + ramp / 4)


def pair_with(turns):
    return 16 * np.log(1000 / (2 * np.pi * turns)) / (2 * np.log(1e4))


SHARE = np.clip((64 * W / (2 * np.pi) - 1) / 3, 0, 1)
LONGROPE = (
    f"longrope --factor 4 --short-factor {commas([2] * 8)} --long-factor {commas(range(1, 9))}"
)
YARN = "yarn --factor 4 --original-length 1000"
SCHEDULES = {
    "default --theta 5e5 --gain 2": (ladder(16, 5e5), 2),
    "default --clockwise": (-W, 1),
    "default --backward --gain 2": (-W, 2),
    "linear --factor 4": (W / 4, 1),
    "dynamic --factor 2 --original-length 41": (ladder(16, 1e4 * 9 ** (8 / 7)), 1),
    "dynamic --factor 2 --original-length 41 --sequence-length 41": (W, 1),
    YARN: (yarn(1, 5), 1 + 0.1 * np.log(4)),
    f"{YARN} --untruncated --beta-fast 16 --beta-slow 2 --gain 1": (
        yarn(pair_with(16), pair_with(2)),
        1,
    ),
    f"{YARN} --mscale 2 --mscale-all-dim 1": (
        yarn(1, 5),
        (1 + 0.2 * np.log(4)) / (1 + 0.1 * np.log(4)),
    ),
    "llama3 --factor 8 --original-length 64 --low-freq-factor 1 --high-freq-factor 4": (
        W * (SHARE + (1 - SHARE) / 8),
        1,
    ),
    f"{LONGROPE} --original-length 205 --gain 1": (W / 2, 1),
    f"{LONGROPE} --original-length 204": (
        W / np.arange(1, 9),
        np.sqrt(1 + np.log(4) / np.log(204)),
    ),
    "proportional --moving-pairs 3": (W * (np.arange(8) < 3), 1),
    f"custom --frequencies {commas(W[::-1])}": (W[::-1], 1),
}


@pytest.mark.parametrize("options", SCHEDULES)
def test_schedules_and_their_resolved_options(cli, options):
    frequencies, gain = SCHEDULES[options]
    spec = *BHTD, *HALF, "--offset", 200, "--schedule", *options.split()
    expected = rope(X, frequencies, AT, gain)
    assert_close(rotated(cli, X, *spec), expected)

    resolved = cli.json("apply", "x.npy", "-o", "y.npy", *spec)["description"]
    again = [
        f"--{key.replace('_', '-')}" + ("" if value is True else f"={commas(np.ravel(value))}")
        for key, value in resolved.items()
        if key not in ("head_dim", "text")
    ]
    assert_close(rotated(cli, X, *again), expected)


@pytest.mark.parametrize(
    ("name", "pairing"),
    [
        ("neox", "half"),
        ("gptj", "adjacent"),
        ("interleaved", "adjacent"),
        ("adjacent-to-half",) * 2,
    ],
)
def test_pairing_of_a_slice(cli, name, pairing):
    y = rotated(cli, X, *BHTD, "--pairing", name, "--rotary-start", 3, "--rotary-dim", "1e1")
    assert_close(y, rope(X, ladder(10), pairing=pairing, start=3))


def test_an_offset_for_each_row(cli):
    y = rotated(cli, X, *BHTD, *HALF, "--offset", "-2.5,70")
    assert_close(y, rope(X, positions=np.array([-2.5, 70])[:, None, None] + np.arange(5)))


AXES = {
    "--axes 4,6,6": ([0, 0, 1, 1, 1, 2, 2, 2], np.r_[ladder(4), ladder(6), ladder(6)]),
    "--mrope-section 2,3,3": ([0, 0, 1, 1, 1, 2, 2, 2], W),
    "--mrope-section 4,2,2 --mrope-interleaved": ([0, 1, 2, 0, 1, 2, 0, 0], W),
    "--pair-axes 2,2,0,1,0,1,1,0": ([2, 2, 0, 1, 0, 1, 1, 0], W),
}


@pytest.mark.parametrize("options", AXES)
def test_axes(cli, options):
    of_pair, frequencies = AXES[options]
    x, positions = sample(2, 2, 2500, 16), sample(3, 2, 2500) * 100
    angles = np.moveaxis(positions[of_pair], 0, -1)[:, None] * frequencies
    y = rotated(cli, x, *BHTD, *HALF, *options.split(), positions=positions)
    assert_close(y, turn(x, np.cos(angles), np.sin(angles)))
    assert_close(rotated(cli, X, *BHTD, *HALF, *options.split()), rope(X, frequencies))


def test_tables_by_position(cli):
    cos, sin = sample(2, 50, 6)
    positions = np.array([[49, 0, 3, 3, 7], [1, 2, 3, 4, 5]])
    y = rotated(cli, X, *BHTD, *HALF, cos=cos, sin=sin, positions=positions)
    assert_close(y, turn(X, cos[positions][:, None], sin[positions][:, None]))
    y = rotated(cli, X, *BHTD, *HALF, "--offset", 45, cos=cos, sin=sin)
    assert_close(y, turn(X, cos[45:], sin[45:]))


@pytest.mark.parametrize("pairing", ["half", "adjacent"])
@pytest.mark.parametrize("widen", [lambda t: t, lambda t: np.tile(t, 2), lambda t: t.repeat(2, -1)])
@pytest.mark.parametrize("batches", [1, 2])
def test_tables_by_token(cli, pairing, widen, batches):
    x, (cos, sin) = sample(2, 2, 2500, 16), sample(2, batches, 2500, 8)
    y = rotated(cli, x, *BHTD, "--pairing", pairing, cos=widen(cos), sin=widen(sin))
    assert_close(y, turn(x, cos[:, None], sin[:, None], pairing))


def test_tables_beside_several_axes(cli):
    cos, sin = sample(2, 2, 5, 8)
    tensors = {"cos": cos, "sin": sin, "positions": sample(3, 2, 5)}
    y = rotated(cli, X, *BHTD, *HALF, "--mrope-section", "2,3,3", **tensors)
    assert_close(y, turn(X, cos[:, None], sin[:, None]))


def test_a_table_that_reads_both_ways(cli):
    cos, sin = sample(2, 1, 1, 5, 4)
    wide = {"cos": np.tile(cos, 2), "sin": np.tile(sin, 2)}
    assert "--table-width" in refusal(cli, X, *BHTD, *HALF, **wide)
    for option in "--table-width=full", "--rotary-dim=8":
        assert_close(rotated(cli, X, *BHTD, *HALF, option, **wide), turn(X, cos, sin))
    assert_close(rotated(cli, X, *BHTD, *HALF, "--table-width=half", **wide), turn(X, **wide))


@pytest.mark.parametrize(
    ("cos", "sin", "cause"),
    [
        ((4, 8), (4, 8), "position 4 is not one of the tables' 4 rows"),
        ((5, 8), (6, 8), "--sin is f64 [6, 8]"),
        ((5, 16), (5, 16), "repeat neither"),
        ((5, 18), (5, 18), "do not fit 16"),
        ((2, 6, 8), (2, 6, 8), "T = 5"),
        ((3, 5, 8), (3, 5, 8), "B = 2"),
        ((8,), (8,), "must be [rows,W]"),
    ],
)
def test_bad_tables(cli, cos, sin, cause):
    assert cause in refusal(cli, X, *BHTD, *HALF, cos=sample(*cos), sin=sample(*sin))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--theta 0", "--theta must be positive"),
        ("--theta nan", "finite number"),
        ("--theta 1e999", "finite number"),
        ("--theta 10,000", "finite number"),
        ("--gain 0", "--gain must be positive"),
        ("--rotary-dim 7", "odd"),
        ("--rotary-dim 0", "2 to 16"),
        ("--rotary-dim 2.5", "whole number"),
        ("--rotary-dim 12 --rotary-start 6", "2 to 10"),
        ("--rotary-start -1", "outside the head"),
        ("--offset 2147483647", "2^31"),
        ("--offset 1,2,3", "3 values, for 2 batch rows"),
        ("--offset 1 --positions 1,2,3,4,5", "not both"),
        ("--positions 1,2,3", "T = 5"),
        ("--layout bhdt", "unknown --layout"),
        ("--layout thd", "does not fit"),
        ("--heads 4", "contradicts"),
        ("--pairing halves", "adjacent half adjacent-to-half"),
        ("--factor 2", "no effect on the default schedule"),
        ("--schedule yarn --factor 2", "needs --original-length"),
        ("--frequencies 1,2", "2 values, for 8 pairs"),
        ("--axes 4,4", "sums to 8"),
        ("--axes 7,9", "no whole number of pairs"),
        ("--axes 8,8 --mrope-section 4,4", "only one of"),
        ("--mrope-interleaved", "needs --mrope-section"),
        ("--cos x.npy", "both --cos and --sin"),
        ("--layer-type full_attention", "needs --config"),
        ("--dtype f16", "raw dump"),
    ],
)
def test_bad_options(cli, options, cause):
    assert cause in refusal(cli, X, *BHTD, *HALF, *options.split())


def test_nothing_is_guessed(cli):
    assert "--layout bhtd, bthd or tbhd" in refusal(cli, X, *HALF)
    assert "--pairing" in refusal(cli, X, *BHTD)
    assert "odd" in refusal(cli, X[..., :15], *BHTD, *HALF)
    assert "i64" in refusal(cli, X.astype("i8"), *BHTD, *HALF)
    assert "3 axes" in refusal(cli, X, *BHTD, *HALF, positions=sample(3, 2, 5))
    assert "nan" in refusal(cli, X, *BHTD, *HALF, positions=np.array([0, 1, np.nan, 3, 4]))
