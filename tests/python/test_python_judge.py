"""verify, identify, compare and check, from Python."""

import json

import ml_dtypes
import numpy as np
import pytest
from python_reference import HALF, random, rope

ropelab = pytest.importorskip("ropelab")
X = random(2, 3, 40, 32)
AT = np.arange(40)


@pytest.mark.parametrize("dtype", [np.float32, ml_dtypes.bfloat16])
def test_a_pass_and_a_diagnosis(dtype):
    x = X.astype(dtype)[:, ::-1]
    report = ropelab.assert_rope(x, rope(x, AT).astype(dtype), **HALF, precision=dtype)
    assert (report.verdict, report.grade, report.faults) == ("pass", "exact", [])

    wrong = rope(x, AT, theta=5e5).astype(dtype)
    report = ropelab.verify(x, wrong, **HALF, positions=AT)
    assert not report and report.faults == ["theta"]
    assert report.found["theta"] == pytest.approx(5e5, rel=0.02)
    with pytest.raises(AssertionError, match="theta"):
        ropelab.assert_rope(x, wrong, **HALF)


def test_inconclusive_is_no_pass():
    x = X[:, :, :1]
    assert ropelab.verify(x, x, **HALF).verdict == "inconclusive"
    with pytest.raises(AssertionError, match="(?i)inconclusive"):
        ropelab.assert_rope(x, x, **HALF)


def test_identify_and_compare():
    right, wrong = (rope(X, AT, theta).astype(np.float32) for theta in (1e4, 500))
    found = ropelab.identify(X, wrong, layout="bhtd").found
    assert (found["pairing"], found["theta"]) == ("half", 500)
    assert ropelab.compare(right, right, layout="bhtd")
    assert "theta" in str(ropelab.compare(right, wrong, input=X, **HALF))


def test_every_report_prints_and_saves(tmp_path):
    y = ropelab.apply(X, **HALF)
    for report in (
        ropelab.verify(X, y, **HALF),
        ropelab.identify(X, y, layout="bhtd"),
        ropelab.compare(X, y, layout="bhtd"),
        ropelab.check(rope, **HALF, widths=[8]),
    ):
        report.save(tmp_path / "result.json")
        saved = json.loads((tmp_path / "result.json").read_text())
        assert saved.keys() == report.keys() and saved["verdict"] == report.verdict
        assert report["format"] == "ropelab-result" and str(report).strip()
    with pytest.raises(OSError, match="absent"):
        report.save(tmp_path / "absent" / "result.json")


def test_bad_input():
    with pytest.raises(ValueError, match="39"):
        ropelab.verify(X, X[:, :, 1:], **HALF)
    with pytest.raises(TypeError, match="two arrays"):
        ropelab.verify(X, **HALF)
    with pytest.raises(ValueError, match="absent"):
        ropelab.verify("absent.safetensors")
    with pytest.raises(ValueError, match="max_postion"):
        ropelab.check(rope, **HALF, max_postion=5)


@pytest.mark.parametrize("layout", ["bhtd", "bthd", "tbhd", "thd", "htd", "td"])
def test_check_hands_over_the_layout(layout):
    def kernel(x, positions):
        order = "".join(axis for axis in "bh" if axis not in layout) + layout
        x = x.reshape((1,) * (4 - x.ndim) + x.shape)
        y = np.einsum(f"bhtd->{order}", rope(np.einsum(f"{order}->bhtd", x), positions))
        return y.reshape(y.shape[4 - len(layout) :])

    report = ropelab.check(kernel, layout=layout, pairing="half", widths=[24])
    assert report.verdict == "pass", report


def test_check_keeps_to_what_the_keywords_state():
    seen = set()

    def kernel(q, k, positions, backward=False):
        seen.add((q.dtype.name, q.shape[-1], backward))
        assert positions.dtype == np.int64 and 0 <= positions.min() <= positions.max() <= 999
        for x in q, k:
            x[...] = rope(x, -positions if backward else positions, theta=500)

    stated = {"dtypes": ["bf16", np.float32], "max_position": 999}
    config = {"model_type": "llama", "head_dim": 48, "rope_theta": 500}
    able = {"in_place": True, "qk": True, "backward": True}
    report = ropelab.check(kernel, layout="bhtd", config=config, **stated, **able)
    assert report.verdict == "pass", report
    assert seen == {(name, 48, back) for name in ("bfloat16", "float32") for back in (False, True)}


def ignores_strides(x, positions):
    return rope(np.lib.stride_tricks.as_strided(x, strides=x.copy().strides), positions)


def clobbers_its_input(x, positions):
    x[...] = rope(x, positions)
    return x


@pytest.mark.parametrize(
    ("kernel", "named"),
    [
        (lambda x, positions: rope(x, positions, theta=5e5), "theta"),
        (lambda x, positions: rope(x, positions[:1]), "positions"),
        (lambda x, positions: rope(x, positions)[:1], "shape"),
        (lambda x, positions: None, "in_place"),
        (lambda x, positions: 1 / 0, "ZeroDivisionError"),
        (lambda x, positions: x.chunk(2), 'framework="torch"'),
        (ignores_strides, "stride"),
        (clobbers_its_input, "input"),
    ],
)
def test_check_explains_faults(kernel, named):
    report = ropelab.check(kernel, **HALF, widths=[32], label="kernel")
    assert report.verdict == "fail" and named in str(report), report


def test_skipping_everything_is_no_pass_and_an_interrupt_ends_the_sweep():
    def raising(error):
        def kernel(x, positions):
            raise error

        return kernel

    assert ropelab.check(raising(NotImplementedError), **HALF).verdict == "inconclusive"
    with pytest.raises(KeyboardInterrupt):
        ropelab.check(raising(KeyboardInterrupt), **HALF)
