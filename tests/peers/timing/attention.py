"""`ropelab.attention` against RoPE and scaled_dot_product_attention in PyTorch, in f32."""

import ctypes
import itertools

import ropelab
import torch
from torch import Tensor

from . import clock
from .program import Json
from .torch_peers import ISA, as_complex
from .work import SEED

HEADS, WIDTH = 8, 128
TOKENS = (256, 1024, 4096)
SPEC = {"layout": "bhtd", "pairing": "adjacent"}


def openblas() -> str:
    """The version, and the kernels that it chose."""
    config = ctypes.CDLL("libopenblas.so.0").openblas_get_config
    config.restype = ctypes.c_char_p
    return str(config().decode()).removeprefix("OpenBLAS ")


def contest(tokens: int, causal: bool, threads: int) -> list[Json]:
    torch.set_num_threads(threads)
    generator = torch.Generator().manual_seed(SEED)
    q, k, v = torch.randn(3, 1, HEADS, tokens, WIDTH, generator=generator)
    turn = as_complex(
        ropelab.apply(torch.tensor([1.0, 0.0]).repeat(1, 1, tokens, WIDTH // 2), **SPEC)
    )

    def theirs() -> Tensor:
        q_turned, k_turned = (torch.view_as_real(as_complex(x) * turn).flatten(-2) for x in (q, k))
        y = torch.nn.functional.scaled_dot_product_attention(
            q_turned, k_turned, v, is_causal=causal
        )
        return y.transpose(1, 2).flatten(2)

    def ours() -> Tensor:
        y: Tensor = ropelab.attention(q, k, v, causal=causal, threads=threads, **SPEC)
        return y

    torch.testing.assert_close(ours(), theirs())
    samples = clock.interleave({"ours": ours, "theirs": theirs}, rivals=[], threads=threads)
    cell = f"attention-{tokens}" + "/causal" * causal
    common = {"dtype": "f32", "cell": cell, "threads": threads, "language": "python"}
    return [
        {"label": "ropelab", **common, **clock.summary(samples["ours"])},
        {"label": "torch", "isa": ISA, "peer": True, **common, **clock.summary(samples["theirs"])},
    ]


def attention(thread_counts: list[int]) -> list[Json]:
    cells = itertools.product(TOKENS, (False, True), thread_counts)
    return [row for cell in cells for row in contest(*cell)]
