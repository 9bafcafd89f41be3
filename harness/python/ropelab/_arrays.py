"""Arrays of any framework, as the extension takes them: a buffer or a DLPack capsule."""

import os
import sys
from typing import Any, TypeAlias

import ml_dtypes
import numpy as np

from . import _core

Array: TypeAlias = Any  # NumPy's, PyTorch's, or any that speaks DLPack

# ropelab's name for each dtype, and NumPy's and PyTorch's.
DTYPES = {"f64": "float64", "f32": "float32", "f16": "float16", "bf16": "bfloat16"}
_DLPACK_CPU = 1


def torch_of(x: object) -> Any:
    """The torch module if `x` is one of its tensors, else None. It never imports torch."""
    torch = sys.modules.get("torch")
    return torch if torch and isinstance(x, torch.Tensor) else None


def numpy_dtype(name: str) -> np.dtype[Any]:
    return np.dtype(ml_dtypes.bfloat16 if name == "bf16" else DTYPES[name])


def readable(x: Array) -> object:
    """A view of `x`, or of a copy on the host if it lives on a device."""
    if isinstance(x, np.ndarray):
        return x
    if torch := torch_of(x):
        return torch.utils.dlpack.to_dlpack(x.detach().resolve_neg().cpu())
    if isinstance(x, str | os.PathLike):
        raise TypeError(f"expected an array, not the path {x!r}: load it, or use the command")
    if not hasattr(x, "__dlpack__"):
        return np.asarray(x)
    if x.__dlpack_device__()[0] == _DLPACK_CPU:
        return x.__dlpack__()
    return x.__dlpack__(dl_device=(_DLPACK_CPU, 0), copy=True)


def writable(out: Array) -> object:
    """A view of `out`, never of a copy."""
    if isinstance(out, np.ndarray):
        return out
    if torch := torch_of(out):
        if out.requires_grad and torch.is_grad_enabled():
            raise ValueError("out requires gradients: leave it out, or use torch.no_grad()")
        if not out.is_cpu or out.is_neg():
            raise ValueError("out must be an ordinary tensor on the CPU: leave it out")
        torch.autograd.graph.increment_version(out)
        return torch.utils.dlpack.to_dlpack(out)
    try:
        return memoryview(out)  # unlike a capsule, it says if the array is immutable
    except TypeError:
        if hasattr(out, "__dlpack__"):
            return out.__dlpack__()
        raise TypeError(f"out must be an array, not {type(out).__name__}") from None


def empty(like: Array, view: object, shape: tuple[int, ...] | None = None) -> Array:
    """A host array of `like`'s dtype, in its shape and memory order unless `shape` is given."""
    if torch := torch_of(like):
        if shape is None:
            return torch.empty_like(like, device="cpu")
        return torch.empty(shape, dtype=like.dtype, device="cpu")
    if isinstance(like, np.ndarray):
        return np.empty_like(like, subok=False) if shape is None else np.empty(shape, like.dtype)
    own_shape, dtype = _core.describe(view)
    if dtype not in DTYPES:
        raise ValueError(f"the input holds {dtype}, which is no floating-point type")
    return np.empty(shape or own_shape, numpy_dtype(dtype))


def beside(like: Array, result: Array) -> Array:
    """`result`, on the device of `like`."""
    return result.to(like.device) if torch_of(like) else result
