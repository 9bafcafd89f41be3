"""The binding on PyTorch's tensors, on the CPU and on CUDA if there is a device."""

import sys

import pytest
import torch
from agree_capture import ropelab

HALF = {"layout": "bhtd", "pairing": "half"}
DTYPES = [torch.float64, torch.float32, torch.float16, torch.bfloat16]
NEEDS_CUDA = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
every_device = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=NEEDS_CUDA)])


def random(*shape, dtype=torch.float32, device="cpu"):
    return torch.randn(shape, generator=torch.Generator().manual_seed(sum(shape))).to(device, dtype)


def rope(x, positions, theta=1e4):
    a, b = x.double().chunk(2, dim=-1)
    pairs = torch.arange(a.shape[-1], device=x.device, dtype=torch.float64)
    angles = positions[..., None, :, None] * theta ** (-pairs / len(pairs))
    cos, sin = angles.cos(), angles.sin()
    return torch.cat([a * cos - b * sin, a * sin + b * cos], dim=-1).to(x.dtype)


@every_device
@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_strided_tensors_that_require_gradients(dtype, device):
    x = random(2, 40, 3, 64, dtype=dtype, device=device).requires_grad_().transpose(1, 2)
    positions = torch.arange(100, 140, device=device).expand(2, -1)
    y = ropelab.apply(x, **HALF, positions=positions)
    torch.testing.assert_close(y, rope(x, positions))
    assert ropelab.assert_rope(x, y, **HALF, positions=positions, precision=dtype).grade == "exact"
    wrong = rope(x, positions, theta=5e5)
    assert ropelab.verify(x, wrong, **HALF, positions=positions).faults == ["theta"]


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_in_place_on_views(dtype):
    with torch.inference_mode():
        qkv = random(1, 5, 8, 32, dtype=dtype)
        q, k, v = qkv.transpose(1, 2).split([4, 2, 2], dim=1)
        expected = rope(q, torch.arange(5)), rope(k, torch.arange(5)), v.clone()
        ropelab.Rope(**HALF, head_dim=32).apply_qk(q, k, out=(q, k))
    torch.testing.assert_close((q, k, v), expected)


def test_gradients():
    x = random(1, 2, 3, 8, dtype=torch.float64).requires_grad_()
    options = {"layout": "bhtd", "pairing": "adjacent-to-half", "gain": 1.5}
    prepared = ropelab.Rope(**options, head_dim=8)
    for rotate in (
        lambda x: ropelab.apply(x, **options, offset=5),
        lambda x: prepared.apply_qk(x, x[:, :1], positions=torch.tensor([7, 1, 4])),
    ):
        assert torch.autograd.gradcheck(rotate, x) and torch.autograd.gradgradcheck(rotate, x)


def test_positions_may_advance_before_the_backward_pass():
    x, positions = random(1, 2, 3, 8).requires_grad_(), torch.arange(3)
    y = ropelab.apply(x, **HALF, positions=positions)
    positions += 3
    y.backward(y.detach())
    torch.testing.assert_close(x.grad, x.detach())


def test_autograd_learns_of_a_write():
    x, weight = random(1, 2, 3, 8), random(8).requires_grad_()
    product = (x * weight).sum()
    ropelab.apply(x, **HALF, out=x)
    with pytest.raises(RuntimeError, match="inplace"):
        product.backward()
    with pytest.raises(ValueError, match="requires gradients"):
        ropelab.apply(x, **HALF, out=x * weight)


@every_device
@pytest.mark.parametrize("causal", [False, True])
def test_attention(causal, device):
    q, k, v = (
        random(2, heads, 300, 64 + i // 2, device=device) for i, heads in enumerate((4, 2, 2))
    )
    positions = torch.arange(300, device=device)
    expected = torch.nn.functional.scaled_dot_product_attention(
        rope(q, positions), rope(k, positions), v, is_causal=causal, enable_gqa=True
    )
    out = ropelab.attention(q, k, v, **HALF, causal=causal, threads=2)
    torch.testing.assert_close(out, expected.transpose(1, 2).flatten(2))


@every_device
def test_check_passes_sound_callables(device):
    def both_in_place(q, k, positions):
        q.copy_(rope(q, positions))
        k.copy_(rope(k, positions))

    options = {**HALF, "device": device, "dtypes": DTYPES[1:], "widths": [80], "backward": True}
    for report in (
        ropelab.check(rope, **options),
        ropelab.check(both_in_place, **options, qk=True, in_place=True),
    ):
        assert report.verdict == "pass", report


@every_device
def test_check_finds_ignored_strides_and_a_wrong_gradient(device):
    def assumes_dense(x, positions):
        assert x.device.type == device
        return rope(x.as_strided(x.shape, torch.empty(x.shape).stride()), positions)

    class TurnsForwardTwice(torch.autograd.Function):
        @staticmethod
        def forward(context, x, positions):
            context.positions = positions
            return rope(x, positions)

        @staticmethod
        def backward(context, gradient):
            return rope(gradient, context.positions), None

    assert ropelab.check(assumes_dense, **HALF, device=device).verdict == "fail"
    assert ropelab.check(TurnsForwardTwice.apply, **HALF, device=device).verdict == "pass"
    report = ropelab.check(TurnsForwardTwice.apply, **HALF, device=device, backward=True)
    assert report.faults == ["direction"], report


if __name__ == "__main__":
    sys.exit(pytest.main([__file__, "-q", "-rs", "-p", "no:anyio", *sys.argv[1:]]) != 0)
