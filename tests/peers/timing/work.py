"""The tensors of one cell, and what a contender makes of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import ml_dtypes
import numpy as np
import ropelab
import torch
from torch import Tensor

from .program import Json

SEED = 1
DTYPES = {"f32": torch.float32, "f16": torch.float16, "bf16": torch.bfloat16}
TILE = 2 * torch.rand(100_003, generator=torch.Generator().manual_seed(SEED)) - 1


@dataclass
class Entry:
    """A call that is ready to be timed."""

    run: Callable[[], Any]
    outputs: Sequence[Tensor] | None  # where it leaves q and k; None if it returns them
    isa: str | None = None


class NotRun(Exception):
    """A peer that should do this cell would not run the code that it is here for."""


def as_numpy(tensor: Tensor) -> Any:
    """The same memory."""
    if tensor.dtype == torch.bfloat16:
        return tensor.view(torch.int16).numpy().view(ml_dtypes.bfloat16)
    return tensor.numpy()


def one_batch(x: Tensor) -> Tensor:
    """The batch rows as more tokens (bthd) or more heads (bhtd)."""
    return x.flatten(0, 1).unsqueeze(0).detach()


def fill(tensor: Tensor) -> None:
    flat, tile = tensor.view(-1), TILE.to(tensor.dtype)
    whole = len(flat) - len(flat) % len(tile)
    flat[:whole].view(-1, len(tile)).copy_(tile)
    flat[whole:] = tile[: len(flat) - whole]


class Work:
    """A row and its shape, as `ropelab bench --list` gives them."""

    def __init__(self, row: Json, shape: Json) -> None:
        self.dtype, self.layout, self.pairing = row["dtype"], row["layout"], row["pairing"]
        self.threads, self.in_place = row["threads"], row["place"] == "in"
        self.batches, self.tokens = shape["batches"], shape["tokens"]
        self.head_dim = shape["head_dim"]
        self.heads = [count for count in (shape["heads"], shape["key_heads"]) if count]
        self.spec = {**shape["options"], "layout": self.layout, "pairing": self.pairing}
        self.rotary_dim = self.spec.get("rotary_dim", self.head_dim)
        self._place_tokens(shape)

        # A peer that takes no strides gets `dense`, and is not charged for making it.
        self.dense = self.inputs = self._tensors(self.heads)
        self._owners = list(self.dense)
        if shape["in_qkv"]:
            parts = [*self.heads, self.heads[1]]
            self._owners += self._tensors([sum(parts)])
            self.inputs = list(self._owners[-1].split(parts, dim=2)[:2])
        self.spare = self._tensors(self.heads)
        self.cos, self.sin = self._exact_tables()
        self.refill()

    def _place_tokens(self, shape: Json) -> None:
        counted = shape.get("offset", 0) + np.arange(self.tokens)
        listed = shape.get("positions", np.tile(counted, self.batches))
        positions = np.array(listed, np.float64).reshape(-1, self.batches, self.tokens)
        self.positions = positions if len(positions) > 1 else positions[0]
        self.where = (
            {"offset": shape["offset"]} if "offset" in shape else {"positions": self.positions}
        )

    def _tensors(self, heads: list[int]) -> list[Tensor]:
        sizes = {"b": self.batches, "t": self.tokens, "d": self.head_dim}
        shapes = [[sizes.get(axis, count) for axis in self.layout] for count in heads]
        return [torch.empty(shape, dtype=DTYPES[self.dtype]) for shape in shapes]

    def _exact_tables(self) -> tuple[Tensor, Tensor]:
        """[batch, token, pair] in f32. The pair (1, 0) turns into (cos, sin)."""
        pairs = self.rotary_dim // 2
        unit = np.zeros((self.batches, self.tokens, 1, self.head_dim), np.float32)
        unit[..., :pairs] = 1
        spec = {**self.spec, "layout": "bthd", "pairing": "half"}
        turned = torch.from_numpy(ropelab.apply(unit, **spec, **self.where))[:, :, 0]
        return turned[..., :pairs].contiguous(), turned[..., pairs : 2 * pairs].contiguous()

    def outputs(self, inputs: list[Tensor]) -> list[Tensor]:
        """For a contender that can write over its inputs."""
        return inputs if self.in_place else self.spare

    def tables(self) -> list[Tensor]:
        """cos and sin, to broadcast over `one_batch`. In bhtd all rows have the same positions."""
        tables = [table.unsqueeze(self.layout.index("h")) for table in (self.cos, self.sin)]
        return [one_batch(table) if self.layout == "bthd" else table[:1] for table in tables]

    def refill(self) -> None:
        for tensor in self._owners:
            fill(tensor)
        if self.inputs is not self.dense:
            for view, copy in zip(self.inputs, self.dense, strict=True):
                copy.copy_(view)

    @property
    def bytes(self) -> int:
        return sum(x.nbytes for x in self.inputs)


Contender = Callable[[Work], Entry | None]
"""Gives None for a cell that it cannot do."""
