"""RoPE and attention."""

import functools
from collections.abc import Callable
from typing import Any, NewType

from numpy import ndarray

from . import _core
from ._arrays import Array, beside, empty, readable, torch_of, writable
from ._options import split

Angles = NewType("Angles", object)
"""Cosines and sines from `Rope.angles`."""


@functools.cache
def _autograd(torch: Any) -> Any:
    class Rotation(torch.autograd.Function):  # type: ignore[misc]
        """A linear map, whose gradient is its transpose."""

        @staticmethod
        def forward(context: Any, x: Array, rotate: Any, transposed: bool) -> Array:
            context.transpose = rotate, not transposed
            return _rotated(x, None, rotate, transposed)

        @staticmethod
        def backward(context: Any, gradient: Array) -> tuple[Array, None, None]:
            return _rotated(gradient, None, *context.transpose), None, None

    return Rotation


def _tracked(x: Array) -> bool:
    torch = torch_of(x)
    return bool(torch and x.requires_grad and torch.is_grad_enabled())


def _rotated(
    x: Array, out: Array, rotate: Callable[[object, object, bool], None], transposed: bool
) -> Array:
    if out is None and _tracked(x):
        return _autograd(torch_of(x)).apply(x, rotate, transposed)
    view = readable(x)
    result = empty(x, view) if out is None else out
    rotate(view, writable(result), transposed)
    return beside(x, result) if out is None else out


def _frozen(positions: Array) -> Array:
    """Positions for a backward pass, which may run after the caller has advanced its own."""
    if isinstance(positions, ndarray):
        return positions.copy()
    return positions.clone() if torch_of(positions) else positions


def apply(x: Array, *, out: Array = None, backward: bool = False, **options: Any) -> Array:
    """Rotates `x` into `out`, which may be `x`, or into a new array.

    The keywords are the options of `ropelab apply`. To rotate many tensors, make a `Rope`.
    """
    if _tracked(x):
        options |= {key: _frozen(options[key]) for key in ("positions", "offset") if key in options}

    def rotate(view: object, out_view: object, transposed: bool) -> None:
        _core.apply(*split({**options, "backward": transposed}), view, out_view)

    return _rotated(x, out, rotate, backward)


class Rope:
    """A description that is resolved once, for any number of calls from any thread.

    The keywords are those of `apply`, less positions and tables. `config` may give `head_dim`.
    """

    def __init__(self, *, head_dim: int = 0, **options: Any) -> None:
        if options.keys() & {"offset", "positions"}:
            raise TypeError("offset and positions belong to each call, not to the Rope")
        self._rope = _core.prepare(*split(options), head_dim)

    def angles(self, like: Array, *, offset: float = 0, positions: Array = None) -> Angles:
        """The angles of the tokens of `like`, for reuse across layers."""
        where = None if positions is None else readable(positions)
        return Angles(_core.angles(self._rope, readable(like), where, offset))

    def apply(
        self,
        x: Array,
        *,
        out: Array = None,
        offset: float = 0,
        positions: Array = None,
        angles: Angles | None = None,
        backward: bool = False,
    ) -> Array:
        """Rotates `x` into `out`, which may be `x`, or into a new array."""
        if positions is not None:
            positions = readable(_frozen(positions) if _tracked(x) else positions)
        if type(x) is type(out) is ndarray:
            _core.rotate(self._rope, x, out, None, None, positions, offset, angles, backward)
            return out

        def rotate(view: object, to: object, transposed: bool) -> None:
            _core.rotate(self._rope, view, to, None, None, positions, offset, angles, transposed)

        return _rotated(x, out, rotate, backward)

    def apply_qk(
        self,
        q: Array,
        k: Array,
        *,
        out: tuple[Array, Array] | None = None,
        offset: float = 0,
        positions: Array = None,
        angles: Angles | None = None,
        backward: bool = False,
    ) -> tuple[Array, Array]:
        """Rotates `q` and `k`, which may have fewer heads, computing each angle once."""
        if out is None and (_tracked(q) or _tracked(k)):
            one = functools.partial(
                self.apply, offset=offset, positions=positions, angles=angles, backward=backward
            )
            return one(q), one(k)
        where = None if positions is None else readable(positions)
        if out is not None and type(q) is type(k) is type(out[0]) is type(out[1]) is ndarray:
            _core.rotate(self._rope, q, out[0], k, out[1], where, offset, angles, backward)
            return out
        q_view, k_view = readable(q), readable(k)
        q_out, k_out = (empty(q, q_view), empty(k, k_view)) if out is None else out
        tensors = q_view, writable(q_out), k_view, writable(k_out)
        _core.rotate(self._rope, *tensors, where, offset, angles, backward)
        return (beside(q, q_out), beside(k, k_out)) if out is None else out


def attention(q: Array, k: Array, v: Array, *, causal: bool = False, **options: Any) -> Array:
    """softmax(RoPE(q)·RoPE(k)ᵀ/√D)·v as [batch, token, heads·channels], without gradients.

    `k` and `v` may have fewer heads than `q`. The keywords are those of `apply`.
    """
    view = readable(q)

    def allocate(shape: tuple[int, ...]) -> tuple[Array, object]:
        out = empty(q, view, shape)
        return out, writable(out)

    out, _ = _core.attention(*split(options), view, readable(k), readable(v), causal, allocate)
    return beside(q, out)
