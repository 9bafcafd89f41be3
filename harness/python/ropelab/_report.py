"""The answer of verify, identify, compare or check."""

import json
import os
from collections.abc import Iterator, Mapping
from typing import Any

from . import _core
from ._options import Path


class Report(Mapping[str, Any]):
    """Prints as the command does, holds the keys of its `--json`, and is true only for a pass."""

    def __init__(self, result: str, text: str) -> None:
        self._json, self._text = result, text.rstrip()
        self._result: dict[str, Any] = json.loads(result)
        self.verdict: str = self._result["verdict"]
        self.grade: str | None = self._result.get("grade")
        self.faults: list[str] = self._result.get("faults") or []
        self.found: dict[str, Any] = self._result.get("found") or {}

    def save(self, path: Path) -> None:
        """Writes a result file, for `ropelab gate` and `ropelab report`."""
        _core.save_result(os.fsencode(path), self._json)

    def __bool__(self) -> bool:
        return self.verdict == "pass"

    def __repr__(self) -> str:
        return self._text

    def __getitem__(self, key: str) -> Any:
        return self._result[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._result)

    def __len__(self) -> int:
        return len(self._result)
