"""Each form on its own recipe matches its source document.

data/variants/documents.npz holds a seeded float32 input `x`, laid out bthd, and what the PyTorch
code of the matrix, split and broadcast documents made of it at positions 0 to 11 with theta 10000.
"""

import numpy as np
import pytest
from conftest import ROOT

GOLDEN = np.load(ROOT / "tests/data/variants/documents.npz")
WIDTH = GOLDEN["x"].shape[-1]
U = 2.0**-24


def rotate(cli, x, *options):
    np.save(cli.folder / "x.npy", x)
    cli("apply", "x.npy", "-o", "y.npy", "--layout", "bthd", *options)
    return np.load(cli.folder / "y.npy")


def assert_within_a_few_roundings(y, document):
    """A last-place change in a cosine or sine, and the three roundings that follow it."""
    length = np.hypot(GOLDEN["x"][..., ::2], GOLDEN["x"][..., 1::2]).repeat(2, axis=-1)
    assert np.max(np.abs(y - GOLDEN[document]) / length) <= 4 * U


@pytest.mark.parametrize(
    ("form", "recipe"), [("matrix", "f64-power"), ("split", "f32-exp"), ("broadcast", "f32-power")]
)
def test_a_form_matches_its_document(cli, form, recipe):
    y = rotate(cli, GOLDEN["x"], "--pairing", "adjacent", "--form", form, "--recipe", recipe)
    assert_within_a_few_roundings(y, form)


def test_stacked_matches_broadcast_under_the_permutation(cli):
    to_half = np.r_[0:WIDTH:2, 1:WIDTH:2]
    options = ["--pairing", "half", "--form", "stacked", "--recipe", "f32-power"]
    y = rotate(cli, GOLDEN["x"][..., to_half], *options)
    assert_within_a_few_roundings(y[..., np.argsort(to_half)], "broadcast")
