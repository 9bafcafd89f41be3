"""Runs the RotaryEmbedding backend cases that the onnx package ships through `ropelab apply`."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import onnx
from onnx.backend.test.case import node

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("ROPELAB_BUILD", ROOT / "build")).resolve() / "ropelab"
INPUTS = ("x", "cos", "sin", "positions")
# The cases' values lie in [0, 1), so each side is within three float32 roundings of the truth.
TOLERANCE = 6 * 2.0**-24


def options_for(operator, x):
    attributes = {a.name: onnx.helper.get_attribute_value(a) for a in operator.attribute}
    options = ["--pairing", "adjacent" if attributes.get("interleaved") else "half"]
    if x.ndim == 3:
        options += ["--layout", "bthd", "--heads", str(attributes["num_heads"])]
    else:
        options += ["--layout", "bhtd"]
    if attributes.get("rotary_embedding_dim"):
        options += ["--rotary-dim", str(attributes["rotary_embedding_dim"])]
    return options


def disagreement(folder, operator, inputs, expected):
    tensors = dict(zip(INPUTS, inputs, strict=False))
    np.savez(folder / "case.npz", **tensors)
    command = [PROGRAM, "apply", "case.npz:x", "-o", "y.npy", *options_for(operator, tensors["x"])]
    command += [f"--{name}=case.npz:{name}" for name in tensors if name != "x"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        return done.stderr.strip()
    error = np.abs(np.load(folder / "y.npy") - expected).max()
    return None if error <= TOLERANCE else f"off by {error:.2g}"


def main():
    with np.errstate(all="ignore"):  # collecting runs every operator's cases
        cases = [c for c in node.collect_testcases("RotaryEmbedding") if "expanded" not in c.name]
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        for case in cases:
            (operator,) = case.model.graph.node
            for inputs, (expected,) in case.data_sets:
                if problem := disagreement(Path(scratch), operator, inputs, expected):
                    failures += 1
                    print(f"{case.name}: {problem}")
    print(f"onnx {onnx.__version__}: {len(cases)} RotaryEmbedding cases, {failures} disagreements")
    return int(failures > 0 or not cases)


if __name__ == "__main__":
    sys.exit(main())
