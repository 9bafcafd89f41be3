"""Each peer's error against position, in f32, on the angles that its own source computes."""

import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from transformers.models.llama.modeling_llama import LlamaConfig, LlamaRotaryEmbedding

from .contest import PEERS, verified
from .program import Json
from .work import SEED, NotRun, Work

THETA, WIDTH = 10000.0, 128
BANDS, TOKENS_PER_BAND = 11, 128

Recipe = Callable[[Tensor], tuple[Tensor, Tensor]]


def turned(positions: Tensor, frequencies: Tensor) -> tuple[Tensor, Tensor]:
    angles = positions.to(frequencies.dtype).unsqueeze(-1) * frequencies
    return angles.cos().float(), angles.sin().float()


def f64_power(positions: Tensor) -> tuple[Tensor, Tensor]:
    return turned(positions, 1 / THETA ** (torch.arange(0, WIDTH, 2).double() / WIDTH))


def f32_power(positions: Tensor) -> tuple[Tensor, Tensor]:
    return turned(positions, 1 / THETA ** (torch.arange(0, WIDTH, 2).float() / WIDTH))


def f32_exp(positions: Tensor) -> tuple[Tensor, Tensor]:
    return turned(positions, (torch.arange(WIDTH // 2) * (-2 * math.log(THETA) / WIDTH)).exp())


def llama_module(positions: Tensor) -> tuple[Tensor, Tensor]:
    config = LlamaConfig(
        head_dim=WIDTH, rope_parameters={"rope_type": "default", "rope_theta": THETA}
    )
    cos, sin = LlamaRotaryEmbedding(config)(torch.empty(0), positions.long())
    return cos[..., : WIDTH // 2], sin[..., : WIDTH // 2]


# The pairing and the recipe of each source. ONNX Runtime and OpenVINO have no angles of their own.
SOURCES: dict[str, tuple[str, str, Recipe]] = {
    "torch-matrix": ("adjacent", "f64-power", f64_power),
    "torch-split": ("adjacent", "f32-exp", f32_exp),
    "torch-split-buffers": ("half", "f32-exp", f32_exp),
    "torch-broadcast": ("adjacent", "f32-power", f32_power),
    "torch-complex": ("adjacent", "f32-power", f32_power),
    "transformers": ("half", "f32-power", llama_module),
}


def sweep(pairing: str) -> Work:
    draw = np.random.default_rng(SEED).integers
    bands = [draw(4**band, 4 ** (band + 1), TOKENS_PER_BAND) for band in range(BANDS)]
    row = {"dtype": "f32", "layout": "bthd", "pairing": pairing, "place": "out", "threads": 1}
    shape = {"batches": 1, "heads": 4, "key_heads": 0, "head_dim": WIDTH, "in_qkv": False}
    tokens = {"tokens": BANDS * TOKENS_PER_BAND, "positions": np.concatenate(bands)}
    return Work(row, {**shape, **tokens, "options": {"theta": THETA}})


def accuracy(name: str) -> list[Json]:
    pairing, recipe, tables = SOURCES.get(name.removesuffix("-compiled"), ("half", "tables", None))
    work = sweep(pairing)
    if tables:
        work.cos, work.sin = tables(torch.from_numpy(work.positions))
    try:
        entry = PEERS[name](work)
    except NotRun:
        return [{"label": name, "dtype": "f32", "verdict": "not-run"}]
    assert entry
    (report,) = verified(work, entry, work.tokens)
    (row,) = report["accuracy"]
    return [{**row, "label": name, "recipe": recipe, "peer": True, "machine_dependent": True}]
