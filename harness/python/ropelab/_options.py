"""Keywords, as the options object that the command line also makes."""

import json
import os
from typing import Any, TypeAlias

import numpy as np

from ._arrays import DTYPES, readable

Path: TypeAlias = str | os.PathLike[str]
Arrays: TypeAlias = tuple[object, ...]

_ARRAY_KEYS = ("positions", "cos", "sin", "frequencies")
_SHORT_NAMES = {long: short for short, long in DTYPES.items()}


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _plain(value: Any) -> object:
    """What JSON lacks: paths, configs, dtypes, and the frameworks' numbers."""
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if hasattr(value, "to_dict"):
        return value.to_dict()
    if isinstance(value, type | np.dtype) or type(value).__name__ == "dtype":
        name = np.dtype(value).name if isinstance(value, type) else str(value).split(".")[-1]
        return _SHORT_NAMES.get(name, name)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, range | set | frozenset):
        return sorted(value)
    raise TypeError(f"an option cannot be a {type(value).__name__}")


def as_json(options: dict[str, Any]) -> str:
    return json.dumps(options, default=_plain)


def split(options: dict[str, Any]) -> tuple[str, Arrays]:
    """The options as JSON, and apart from them the arrays, which are passed in place."""
    arrays = {
        key: readable(value)
        for key, value in options.items()
        if key in _ARRAY_KEYS and value is not None and not is_path(value)
    }
    rest = {key: value for key, value in options.items() if key not in arrays}
    return as_json(rest), tuple(map(arrays.get, _ARRAY_KEYS))
