"""Judging tensors. The keywords are the options of the command of the same name."""

import os
from typing import Any

from . import _core
from ._arrays import Array, readable
from ._options import as_json, is_path, split
from ._report import Report


def verify(before: Array, after: Array = None, **options: Any) -> Report:
    """Is `after` the RoPE of `before`, and if not, why not? Or, given a path: is all of a dump?"""
    if after is not None:
        views = readable(before), readable(after), None
        return Report(*_core.judge("verify", *split(options), *views))
    if not is_path(before):
        raise TypeError("verify takes two arrays, or the path of a dump from ropelab.capture")
    return Report(*_core.verify_dump(os.fsencode(before), as_json(options)))


def assert_rope(before: Array, after: Array = None, **options: Any) -> Report:
    """`verify`, raising AssertionError with the diagnosis. Inconclusive is not a pass."""
    __tracebackhide__ = True  # pytest then points at the caller
    report = verify(before, after, **options)
    if not report:
        raise AssertionError(str(report))
    return report


def identify(before: Array, after: Array, **options: Any) -> Report:
    """Recovers the convention from the tensors, their layout and their positions."""
    views = readable(before), readable(after), None
    return Report(*_core.judge("identify", *split(options), *views))


def compare(a: Array, b: Array, *, input: Array = None, **options: Any) -> Report:
    """How two outputs differ and, given their `input` and a description, which is wrong."""
    views = readable(a), readable(b), None if input is None else readable(input)
    return Report(*_core.judge("compare", *split(options), *views))
