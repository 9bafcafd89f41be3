"""Shorthand for the tests of verify, identify and compare."""

import numpy as np
import pytest
from rope_styles import STYLES, Kernel, Rope, narrow, verify_arguments

LLAMA3 = {
    "theta": 5e5,
    "schedule": "llama3",
    "factor": 8,
    "original_length": 8192,
    "low_freq_factor": 1,
    "high_freq_factor": 4,
}
YARN = {"theta": 1e6, "schedule": "yarn", "factor": 4, "original_length": 32768}
IN_DTYPE = STYLES["transformers llama"]
ROUNDED_ONCE = STYLES["matrix"]


def make(dtype="bf16", shape=(1, 4, 16, 128), offset=0, style=IN_DTYPE, **described):
    """A sound kernel, and normally distributed input for it."""
    rope = Rope(**{"rotary_dim": shape[3], **described})
    positions = np.zeros((1, shape[0], 1, 1)) + offset + np.arange(shape[2])
    x = narrow(np.random.default_rng(0).standard_normal(shape), dtype)
    return Kernel(rope, style, dtype, positions), x


def arguments(cli, kernel, x, y, **saving):
    return verify_arguments(cli.folder, kernel, x, y, **saving) + kernel.rope.options()


def verify(cli, kernel, x, y, *more, status=0, **saving):
    return cli.json("verify", *arguments(cli, kernel, x, y, **saving), *more, status=status)


def truncated(values):
    """To bf16, by dropping the low bits."""
    bits = np.asarray(values, np.float32).view(np.uint32) & np.uint32(0xFFFF0000)
    return bits.view(np.float32).astype(float)


def assert_found(found, wanted, tolerance):
    for key, value in wanted.items():
        fitted = key in ("theta", "gain")
        assert found[key] == (pytest.approx(value, rel=tolerance) if fitted else value), key
