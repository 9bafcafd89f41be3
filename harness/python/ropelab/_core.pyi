"""The extension. Options are JSON text, and an array is a buffer, a DLPack capsule or None."""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias

_Arrays: TypeAlias = tuple[object, ...]  # positions, cos, sin, frequencies
_Answer: TypeAlias = tuple[str, str]  # JSON, text

version: str

def describe(x: object, /) -> tuple[tuple[int, ...], str]: ...
def save_result(path: bytes, result: str, /) -> None: ...
def save_tensors(path: bytes, capsules: dict[str, object], key: str, metadata: str, /) -> None: ...
def apply(options: str, arrays: _Arrays, x: object, out: object, /) -> None: ...
def attention(
    options: str,
    arrays: _Arrays,
    q: object,
    k: object,
    v: object,
    causal: bool,
    allocate: Callable[[tuple[int, ...]], tuple[Any, object]],
    /,
) -> tuple[Any, object]: ...
def prepare(options: str, arrays: _Arrays, head_dim: int, /) -> object: ...
def angles(rope: object, like: object, positions: object, offset: float, /) -> object: ...
def rotate(
    rope: object,
    q: object,
    q_out: object,
    k: object,
    k_out: object,
    positions: object,
    offset: float,
    angles: object,
    backward: bool,
    /,
) -> None: ...
def judge(
    job: Literal["verify", "identify", "compare"],
    options: str,
    arrays: _Arrays,
    a: object,
    b: object,
    input: object,
    /,
) -> _Answer: ...
def verify_dump(path: bytes, options: str, /) -> _Answer: ...
def check(options: str, runner: Callable[..., bool | str], /) -> _Answer: ...
