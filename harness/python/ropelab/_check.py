"""The sweep of a callable: each case's memory, dressed as its framework's tensors."""

import importlib
import inspect
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from . import _core
from ._arrays import DTYPES, Array, numpy_dtype
from ._options import as_json
from ._report import Report

# A tensor's first element, shape and strides, with its axes in the order b, h, t, d.
Place: TypeAlias = tuple[int, tuple[int, ...], tuple[int, ...]]


class _NumPy:
    def load(self, memory: bytearray, dtype: str) -> Array:
        return np.frombuffer(memory, numpy_dtype(dtype))

    def store(self, flat: Array, memory: bytearray) -> None:
        """`flat` is that memory already."""

    def view(self, flat: Array, first: int, shape: list[int], strides: list[int]) -> Array:
        steps = [stride * flat.itemsize for stride in strides]
        return np.lib.stride_tricks.as_strided(flat[first:], shape, steps)

    def array(self, values: Array) -> Array:
        return np.asarray(values)


class _Torch:
    def __init__(self, device: object) -> None:
        self.torch = importlib.import_module("torch")
        self.device = self.torch.empty(0, device=device or "cpu").device

    def load(self, memory: bytearray, dtype: str) -> Array:
        flat = self.torch.frombuffer(memory, dtype=getattr(self.torch, DTYPES[dtype]))
        return flat.to(self.device, copy=True)

    def store(self, flat: Array, memory: bytearray) -> None:
        self.torch.frombuffer(memory, dtype=flat.dtype).copy_(flat.detach())

    def view(self, flat: Array, first: int, shape: list[int], strides: list[int]) -> Array:
        return flat.as_strided(shape, strides, first)

    def array(self, values: Array) -> Array:
        return self.torch.as_tensor(values, device=self.device).detach()

    def transpose(self, forward: Callable[..., list[Array]], gradients: list[Array]) -> Any:
        """The backward pass of a linear map is the same at any input."""
        with self.torch.enable_grad():
            inputs = [self.torch.ones_like(g, requires_grad=True) for g in gradients]
            return self.torch.autograd.grad(
                forward(*(x.clone() for x in inputs)), inputs, gradients
            )


def _takes_backward(fn: Callable[..., Any]) -> bool:
    try:
        return "backward" in inspect.signature(fn).parameters
    except ValueError:  # a compiled function
        return False


@dataclass
class _Runner:
    fn: Callable[..., Any]
    framework: _NumPy | _Torch
    layout: str
    in_place: bool
    real_positions: bool

    def view(self, flat: Array, place: Place) -> Array:
        first, shape, strides = place
        order = ["bhtd".index(axis) for axis in self.layout]
        shape_, strides_ = [shape[i] for i in order], [strides[i] for i in order]
        return self.framework.view(flat, first, shape_, strides_)

    def call(self, tensors: Sequence[Array], positions: Array, **keywords: bool) -> list[Array]:
        answer = self.fn(*tensors, positions, **keywords)
        if self.in_place:
            return list(tensors)
        if answer is None:
            raise TypeError("it returned None; if it writes over its input, say in_place=True")
        return list(answer) if len(tensors) == 2 else [answer]

    def results(self, tensors: list[Array], positions: Array, backward: bool) -> Sequence[Array]:
        if not backward:
            return self.call(tensors, positions)
        if isinstance(self.framework, _NumPy) or _takes_backward(self.fn):
            return self.call(tensors, positions, backward=True)
        return list(self.framework.transpose(lambda *x: self.call(x, positions), tensors))

    def explain(self, error: Exception) -> str:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        if frame.filename == __file__:
            return str(error)
        text = f"{type(error).__name__} in {frame.name}, line {frame.lineno}: {error}"
        if isinstance(self.framework, _NumPy) and isinstance(error, TypeError | AttributeError):
            return f'{text} (it was given NumPy arrays; for tensors, say framework="torch")'
        return text

    def __call__(
        self,
        memory: bytearray,
        dtype: str,
        inputs: Sequence[Place | None],
        outputs: Sequence[Place | None],
        position_bytes: bytes,
        axes: int,
        backward: bool,
    ) -> bool | str:
        """True if the case ran, False if it was skipped, or what went wrong."""
        flat = self.framework.load(memory, dtype)
        places = [place for place in inputs if place]
        batches, _, tokens, _ = places[0][1]
        values = np.frombuffer(position_bytes).reshape(axes, batches, tokens)
        values = values.astype(np.float64 if self.real_positions else np.int64)
        positions = self.framework.array(values if axes > 1 else values[0])
        tensors = [self.view(flat, place) for place in places]
        try:
            results = self.results(tensors, positions, backward)
            for place, result in zip(filter(None, outputs), results, strict=True):
                out, result = self.view(flat, place), self.framework.array(result)
                if result.shape != out.shape:
                    return f"it returned the shape {list(result.shape)} for {list(out.shape)}"
                out[...] = result
            self.framework.store(flat, memory)
        except NotImplementedError:
            return False
        except Exception as error:
            return self.explain(error)
        return True


def check(
    fn: Callable[..., Any],
    *,
    layout: str,
    framework: Literal["numpy", "torch"] | None = None,
    device: object = None,
    dtypes: Sequence[object] | None = None,
    widths: Sequence[int] | None = None,
    max_position: int | None = None,
    in_place: bool = False,
    qk: bool = False,
    backward: bool = False,
    real_positions: bool = False,
    **options: Any,
) -> Report:
    """Sweeps `fn(x, positions)`, or `fn(q, k, positions)`, with inputs that break symmetries.

    Positions are [batch, token], or [axis, batch, token]. `fn` returns the rotated tensors unless
    it works `in_place`, and may raise NotImplementedError to skip a case. Its `backward` pass is
    its keyword of that name if it has one, or else autograd's. Other keywords describe the RoPE.
    """
    if not callable(fn):
        raise TypeError("check takes a function; `ropelab check --plugin` takes a library")
    framework = framework or ("numpy" if device is None else "torch")
    if framework not in ("numpy", "torch") or (
        framework == "numpy" and device not in (None, "cpu")
    ):
        raise ValueError('framework must be "torch", on any device, or "numpy", on the CPU')
    if backward and framework == "numpy" and not _takes_backward(fn):
        raise TypeError("NumPy has no autograd: backward=True needs fn(..., backward=False)")
    options.setdefault("label", getattr(fn, "__name__", type(fn).__name__))
    options.update(layout=layout, dtypes=dtypes, widths=widths, max_position=max_position)
    options.update(in_place=in_place, qk=qk, backward=backward, real_positions=real_positions)
    arrays = _Torch(device) if framework == "torch" else _NumPy()
    runner = _Runner(fn, arrays, layout, in_place, real_positions)
    return Report(*_core.check(as_json(options), runner))
