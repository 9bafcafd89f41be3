"""Rotary position embeddings: apply them, verify anyone's, and name the fault."""

from ._capture import capture
from ._check import check
from ._core import version as __version__
from ._judge import assert_rope, compare, identify, verify
from ._report import Report
from ._rotate import Angles, Rope, apply, attention

__all__ = [
    "Angles",
    "Report",
    "Rope",
    "__version__",
    "apply",
    "assert_rope",
    "attention",
    "capture",
    "check",
    "compare",
    "identify",
    "verify",
]
