"""identify and compare."""

import json

import numpy as np
import pytest
from rope_cases import LLAMA3, ROUNDED_ONCE, YARN, arguments, assert_found, make
from rope_styles import STYLES, frequencies, verify_arguments


def identify(cli, kernel, x, y=None, status=0):
    """Whatever it finds must pass verify."""
    y = kernel(x) if y is None else y
    answer = cli.json("identify", *verify_arguments(cli.folder, kernel, x, y), status=status)
    if status == 0:
        cli("verify", "x.npy", "y.npy", *answer["options"].split())
    return answer


@pytest.mark.parametrize("dtype", ["f32", "bf16"])
@pytest.mark.parametrize(("tokens", "offset"), [(9, 0), (1, 700), (9, 100000)])
@pytest.mark.parametrize(
    "described",
    [
        {"pairing": "half", "theta": 5e5, "rotary_dim": 128},
        {"pairing": "adjacent", "theta": 1e4, "rotary_dim": 64},
        {"pairing": "adjacent-to-half", "theta": 1e4, "rotary_dim": 64, "rotary_start": 64},
        {"pairing": "half", "theta": 29000, "rotary_dim": 40, "clockwise": True, "gain": 1.25},
        {"pairing": "adjacent", "theta": 1e6, "rotary_dim": 128},
    ],
)
def test_the_convention_is_recovered(cli, dtype, tokens, offset, described):
    found = identify(cli, *make(dtype, (1, 4, tokens, 128), offset, **described))["found"]
    assert_found(found, described, 0.01)


@pytest.mark.parametrize("described", [LLAMA3, YARN])
@pytest.mark.parametrize(("dtype", "offset"), [("f32", 0), ("f32", 50000), ("bf16", 3000)])
def test_a_bent_ladder_gives_its_frequencies(cli, described, dtype, offset):
    kernel, x = make(dtype, (1, 4, 64, 128), offset, **described)
    found = identify(cli, kernel, x)["found"]
    assert found["theta"] == described["theta"]
    assert found["gain"] == pytest.approx(kernel.rope.amplitude(), rel=1e-3)
    resolution = 1e-5 if dtype == "bf16" else 1e-8
    assert found["frequencies"] == pytest.approx(frequencies(kernel.rope), rel=0.01, abs=resolution)


def test_linear_scaling_is_named(cli):
    found = identify(cli, *make(offset=50, schedule="linear", factor=4))["found"]
    assert (found["schedule"], found["factor"], found["theta"]) == ("linear", 4, 1e4)


@pytest.mark.parametrize("axes", [{"axes": (16, 56, 56)}, {"mrope_section": (16, 24, 24)}])
def test_several_axes(cli, axes):
    kernel, x = make("f32", pairing="adjacent", **axes)
    kernel = kernel.but(positions=np.random.default_rng(1).integers(0, 60, (3, 1, 1, 16)) + 0.0)
    assert identify(cli, kernel, x)["found"]["theta"] == 1e4


def test_a_forgotten_offset_is_found_and_said(cli):
    kernel, x = make("f32")
    answer = identify(cli, kernel, x, kernel.but(positions=kernel.positions + 777)(x))
    assert answer["found"]["offset"] == 777
    assert any(line.startswith("offset") for line in answer["open"])


def test_what_the_data_leave_open_is_said(cli):
    answer = identify(cli, *make(shape=(1, 4, 3, 128), pairing="adjacent", theta=1e6))
    assert {"rotary_dim", "theta"} <= {line.split(":")[0] for line in answer["open"]}


def test_no_rope_is_not_identified(cli):
    kernel, x = make()
    assert identify(cli, kernel, x, x, status=3)["found"] == {}
    assert identify(cli, kernel, x, x[:, ::-1], status=1)["found"] == {}


def compare(cli, kernel, x, a, b, *more, status=0):
    spec = arguments(cli, kernel, x, a)[2:]
    (cli.folder / "y.npy").rename(cli.folder / "a.npy")
    arguments(cli, kernel, x, b)
    more = [*more, *spec] if "--input" in more else more
    assert cli("compare", "a.npy", "y.npy", *more, status=status).stdout
    return cli.json("compare", "a.npy", "y.npy", *more, status=status)


def test_two_sound_implementations_agree_once_their_positions_are_known(cli):
    kernel, x = make("f32", offset=100000, pairing="adjacent")
    a, b = kernel(x), kernel.but(style=STYLES["ggml CPU"])(x)
    assert compare(cli, kernel, x, a, a)["differing"] == 0
    compare(cli, kernel, x, a, b, status=3)
    answer = compare(cli, kernel, x, a, b, "--offset", 100000)
    assert (answer["differing"], answer["pairing"]) == ((a != b).sum(), "adjacent")
    assert compare(cli, kernel, x, a, b, "--input", "x.npy")["wrong"] == "neither"


def test_a_partial_slice_needs_no_option(cli):
    kernel, x = make("f32", offset=9000, rotary_dim=32)
    a, b = kernel(x), kernel.but(style=STYLES["ggml CPU"])(x)
    assert len(compare(cli, kernel, x, a, b, "--offset", 9000)["by_pair"]) == 16


def test_angle_and_gain_are_given_by_pair_and_position(cli):
    kernel, x = make("f32", style=ROUNDED_ONCE)
    faulty = kernel.but(positions=kernel.positions + 1, gain=1.5)
    answer = compare(cli, kernel, x, kernel(x), faulty(x), status=1)
    angles = [entry["angle"] for entry in answer["by_pair"]]
    assert angles == pytest.approx(frequencies(kernel.rope), rel=2e-3)
    assert [(e["below"], e["gain"]) for e in answer["by_position"]] == [(4, 0.5), (16, 0.5)]


def test_a_permutation_is_seen_in_both_directions(cli):
    kernel, x = make(pairing="adjacent", offset=30)
    a, b = kernel(x), kernel.but(pairing="adjacent-to-half", style=ROUNDED_ONCE)(x)
    assert compare(cli, kernel, x, a, b, status=1)["permutation"] == "adjacent-to-half"
    assert compare(cli, kernel, x, b, a, status=1)["permutation"] == "half-to-adjacent"
    assert (
        compare(cli, kernel, x, a, kernel.but(pairing="half")(x), status=1)["permutation"] is None
    )


def test_the_input_says_which_side_is_wrong(cli):
    kernel, x = make(offset=30)
    sound, wrong = kernel(x), kernel.but(theta=1e6)(x)
    for a, b, side in (sound, wrong, "b"), (wrong, sound, "a"), (wrong, wrong, "both"):
        assert compare(cli, kernel, x, a, b, "--input", "x.npy", status=1)["wrong"] == side


def test_a_nan_on_one_side_is_a_difference(cli):
    kernel, x = make()
    a = kernel(x)
    a[0, 0, 3, 3] = np.nan
    assert compare(cli, kernel, x, a, kernel(x), status=1)["finite_on_one_side"] == 1
    compare(cli, kernel, x, a, a)


@pytest.mark.parametrize("command", ["identify", "compare"])
def test_a_saved_answer_is_a_result_file(cli, command):
    x = np.random.default_rng(0).standard_normal((1, 2, 9, 16)).astype("f4")
    np.save(cli.folder / "x.npy", x)
    cli("apply", "x.npy", "-o", "y.npy", "--layout", "bhtd", "--pairing", "half")
    first = "x.npy" if command == "identify" else "y.npy"
    cli(command, first, "y.npy", "--layout", "bhtd", "--save", "answer.json")
    saved = json.loads((cli.folder / "answer.json").read_text())
    assert (saved["format"], saved["command"]) == ("ropelab-result", command)
    cli("report", "answer.json", "-o", "report", "--tables-only")
