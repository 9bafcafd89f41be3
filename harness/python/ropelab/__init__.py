"""Rotary position embeddings: apply them, verify anyone's, and name the fault."""

from ._capture import capture
from ._core import version as __version__
from ._report import Report
from ._rotate import Angles, Rope, apply, attention

__all__ = [
    "Angles",
    "Report",
    "Rope",
    "__version__",
    "apply",
    "attention",
    "capture",
]
