"""What is run from C: `ropelab bench`, and ggml as a plug-in."""

import ctypes
import json
import subprocess
from typing import Any

from . import BUILD

Json = dict[str, Any]

GGML = BUILD / "ggml" / "libggml_plugin.so"


def ropelab(*arguments: object) -> Json:
    """The command's answer, whatever its verdict."""
    command = [BUILD / "ropelab", *map(str, arguments), "--json"]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if not done.stdout:
        raise SystemExit(2)  # it has said why
    answer: Json = json.loads(done.stdout)
    return answer


def ggml_fact(name: str) -> str:
    """The plug-in's `version` or `isa`."""
    function = ctypes.CDLL(str(GGML))[f"ggml_plugin_{name}"]
    function.restype = ctypes.c_char_p
    return str(function().decode())


def as_peer(row: Json) -> Json:
    return row if "form" in row else {**row, "isa": ggml_fact("isa"), "peer": True}
