"""apply, Rope and attention on NumPy arrays and on DLPack."""

import threading
import tracemalloc

import ml_dtypes
import numpy as np
import pytest
from python_reference import HALF, OnlyDLPack, random, rope

ropelab = pytest.importorskip("ropelab")
ROUNDOFF = {np.float64: 2**-45, np.float32: 2**-24, np.float16: 2**-11, ml_dtypes.bfloat16: 2**-8}


def same(a, b):
    return a.dtype == b.dtype and a.shape == b.shape and a.tobytes() == b.tobytes()


@pytest.mark.parametrize("form", ["fused", "split", "blas"])
@pytest.mark.parametrize("dtype", ROUNDOFF)
def test_apply_matches_the_formula(dtype, form):
    x = random(2, 3, 5, 16, dtype=dtype)
    y = ropelab.apply(x, **HALF, offset=7, form=form)
    assert y.dtype == dtype
    assert np.abs(y.astype(float) - rope(x, 7 + np.arange(5))).max() < 6 * ROUNDOFF[dtype]


@pytest.mark.parametrize("dtype", [np.float32, ml_dtypes.bfloat16])
def test_views_are_rotated_where_they_lie(dtype):
    qkv = random(2, 5, 3, 4, 32, dtype=dtype)
    expected = qkv.copy()
    index = np.s_[::-1, :, 1, :, ::2]
    expected[index] = ropelab.apply(qkv[index].copy(), layout="bthd", pairing="half")
    view = qkv[index]
    assert ropelab.apply(view, out=view, layout="bthd", pairing="half") is view
    assert same(qkv, expected)


def test_no_array_is_copied():
    x = random(1, 8, 512, 128).transpose(0, 2, 1, 3)
    tracemalloc.start()
    ropelab.apply(x, out=x, layout="bthd", pairing="half")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < x.nbytes / 20


def test_any_dlpack_array_will_do():
    x, positions = random(1, 3, 5, 16)[:, ::-1], np.array([4, 0, 9, 9, 1], np.int16)
    expected, out = ropelab.apply(x, **HALF, positions=positions), np.zeros_like(x)
    assert same(ropelab.apply(OnlyDLPack(x), **HALF, positions=OnlyDLPack(positions)), expected)
    ropelab.apply(x, **HALF, positions=positions.tolist(), out=OnlyDLPack(out))
    assert same(out, expected)


def test_keywords_may_be_numpy_values_paths_and_configs(tmp_path):
    x = random(2, 3, 5, 16)
    positions = np.array([[3], [90]]) + np.arange(5)
    expected = ropelab.apply(x, **HALF, theta=500, positions=positions)
    np.save(tmp_path / "positions.npy", positions)
    config = {"model_type": "llama", "head_dim": 16, "rope_theta": 500}
    for options in (
        {**HALF, "theta": np.float32(500), "offset": positions[:, 0]},
        {"layout": "bhtd", "config": config, "positions": tmp_path / "positions.npy"},
    ):
        assert same(ropelab.apply(x, **options), expected)


def test_tables():
    x, angles = random(1, 3, 5, 16), np.arange(5)[:, None] * 1e4 ** (-np.arange(8) / 8)
    y = ropelab.apply(x, **HALF, cos=np.cos(angles), sin=np.sin(angles))
    assert np.abs(y - rope(x, np.arange(5))).max() < 1e-6


@pytest.mark.parametrize("dtype", ROUNDOFF)
@pytest.mark.parametrize(
    "where",
    [{"offset": 1e6}, {"positions": np.arange(5)}, {"positions": np.arange(10).reshape(2, 5)}],
)
def test_prepared_calls_give_the_same_bits(dtype, where):
    q, k = random(2, 4, 5, 16, dtype=dtype), random(2, 1, 5, 16, dtype=dtype)
    prepared = ropelab.Rope(**HALF, head_dim=16)
    for backward in False, True:
        expected = [ropelab.apply(x, **HALF, **where, backward=backward) for x in (q, k)]
        for at in where, {"angles": prepared.angles(q, **where)}:
            assert same(prepared.apply(q, **at, backward=backward), expected[0])
            assert same(prepared.apply(k, out=k.copy(), **at, backward=backward), expected[1])
            assert all(map(same, prepared.apply_qk(q, k, **at, backward=backward), expected))


def test_packed_heads_may_be_fewer_in_k():
    q, k = random(2, 5, 4, 16), random(2, 5, 2, 16)
    packed = ropelab.Rope(layout="bthd", heads=4, pairing="half", head_dim=16)
    _, rotated = packed.apply_qk(q.reshape(2, 5, -1), k.reshape(2, 5, -1))
    assert same(rotated.reshape(k.shape), ropelab.apply(k, layout="bthd", pairing="half"))


def test_threads_can_share_a_rope_whose_plan_follows_the_length():
    x, options = random(1, 8, 64, 64), {**HALF, "schedule": "dynamic", "factor": 2}
    shared = ropelab.Rope(**options, original_length=32, head_dim=64)
    agreed = []

    def work(offset):
        expected = ropelab.apply(x, **options, original_length=32, offset=offset)
        agreed.extend(same(shared.apply(x, offset=offset), expected) for _ in range(30))

    threads = [threading.Thread(target=work, args=(1000 * i,)) for i in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert agreed == [True] * 120


def test_empty_tensors():
    assert ropelab.apply(random(2, 3, 0, 16), **HALF).shape == (2, 3, 0, 16)
    assert ropelab.attention(*[random(2, 3, 0, 16)] * 3, **HALF).shape == (2, 0, 48)


@pytest.mark.parametrize("causal", [False, True])
@pytest.mark.parametrize("packed", [False, True])
def test_attention(causal, packed):
    q, k, v = random(2, 4, 70, 16), random(2, 2, 70, 16), random(2, 2, 70, 24)
    scores = rope(q, np.arange(70)) @ rope(k, np.arange(70)).repeat(2, 1).swapaxes(2, 3) / 4
    weights = np.exp(scores) * (np.tri(70) if causal else 1)
    expected = (weights / weights.sum(3, keepdims=True) @ v.repeat(2, 1)).swapaxes(1, 2)
    options = HALF
    if packed:
        q, k, v = (x.swapaxes(1, 2).reshape(2, 70, -1) for x in (q, k, v))
        options = {"layout": "bthd", "heads": 4, "pairing": "half"}
    out = ropelab.attention(q, k, v, **options, causal=causal)
    assert np.abs(out - expected.reshape(2, 70, 96)).max() < 2e-6


X = random(1, 2, 3, 8)
UNALIGNED = np.frombuffer(bytes(X.nbytes + 1), np.float32, offset=1).reshape(X.shape)


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        (X, {"thetta": 1}, "thetta"),
        (X, {"theta": 0}, "theta"),
        (X, {"theta": float("nan")}, "theta"),
        (X, {"theta": object()}, "cannot be"),
        (X, {"layout": None}, "layout"),
        (X, {"positions": [0, 1, float("nan")]}, "position"),
        (X, {"positions": np.ones(3, bool)}, "positions must hold"),
        (X, {"out": X[..., :4]}, "the output must be"),
        (X, {"out": X.astype(np.float16)}, "the output must be"),
        (X, {"out": np.broadcast_to(X, X.shape)}, "read-only"),
        (X, {"out": X[:, ::-1]}, "overlap"),
        (X, {"out": []}, "out must be an array"),
        (X.astype(np.int32), {}, "i32"),
        (X.astype(X.dtype.newbyteorder()), {}, "byte order"),
        (X.astype(ml_dtypes.float8_e4m3fn), {}, "must hold"),
        (X.reshape((1,) * 6 + X.shape), {}, "more than 8 axes"),
        (UNALIGNED, {}, "not aligned"),
        ("x.npy", {}, "not the path"),
        (None, {}, "must hold"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(x, options, message):
    before = X.copy()
    with pytest.raises((ValueError, TypeError), match=message):
        ropelab.apply(x, **{**HALF, **options})
    assert same(X, before)


def test_misused_angles_are_refused():
    prepared = ropelab.Rope(**HALF, head_dim=8)
    angles = prepared.angles(X)
    for x, extra in (X[:, :, :2], {}), (X.astype(np.float64), {}), (X, {"offset": 1}):
        with pytest.raises(ValueError, match="angles"):
            prepared.apply(x, angles=angles, **extra)
    with pytest.raises(ValueError, match="angles"):
        ropelab.Rope(**HALF, head_dim=8, theta=500).apply(X, angles=angles)
    with pytest.raises(ValueError, match="offset"):
        prepared.apply(X, positions=[0, 1, 2], offset=1)
    with pytest.raises(TypeError, match="each call"):
        ropelab.Rope(**HALF, head_dim=8, offset=1)
