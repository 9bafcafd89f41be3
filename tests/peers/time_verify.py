"""Times `ropelab verify` against a float64 PyTorch reference with assert_close, on one thread.

It also times diagnoses, and reruns at ten times the size with 64 MB for all but the mapped files.
"""

import json
import os
import resource
import subprocess
import tempfile
import timeit
from functools import partial
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

BUILD = Path(os.environ.get("ROPELAB_BUILD", Path(__file__).resolve().parents[2] / "build"))
THETA, TOKENS, MEMORY = 5e5, 4096, 64 << 20
SPEC = ["--layout", "bhtd", "--pairing", "half", "--theta", str(THETA)]


def limit_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))


def ropelab(*words):
    command = [BUILD / "ropelab", *words, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit_memory)
    assert done.returncode != 2, done.stderr
    return json.loads(done.stdout)


def reference_check(x, y):
    frequency = THETA ** (-torch.arange(64, dtype=torch.float64) / 64)
    angle = torch.outer(torch.arange(x.shape[2], dtype=torch.float64), frequency)
    (a, b), cos, sin = x.double().chunk(2, -1), angle.cos(), angle.sin()
    expected = torch.cat([a * cos - b * sin, a * sin + b * cos], -1)
    torch.testing.assert_close(y, expected.to(y.dtype))


def best_time(job):
    return min(timeit.repeat(job, number=1, repeat=3))


def rotate(x, y, spec):
    command = [BUILD / "ropelab", "apply", x, "-o", y, *spec]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def timed_verify(x, y):
    """Without the limit, which makes Python copy itself to start the program."""
    command = [BUILD / "ropelab", "verify", x, y, *SPEC]
    return best_time(partial(subprocess.run, command, stdout=subprocess.DEVNULL))


def main():
    torch.set_num_threads(1)
    torch.manual_seed(0)
    with tempfile.TemporaryDirectory() as folder:
        x, y, p = (f"{folder}/{name}.safetensors" for name in "xyp")
        values = torch.randn(1, 32, TOKENS, 128).bfloat16()
        save_file({"x": values}, x)
        save_file({"p": torch.randint(100000, (TOKENS,))}, p)
        rotate(x, y, SPEC)
        ours = timed_verify(x, y)
        theirs = best_time(partial(reference_check, values, *load_file(y).values()))
        print(f"verify {ours:.3f} s, PyTorch {theirs:.3f} s: {theirs / ours:.1f} times faster")

        for wrong in [*SPEC[:2], "--pairing", "adjacent"], [*SPEC, "--positions", p]:
            rotate(x, y, wrong)
            faults = ropelab("verify", x, y, *SPEC)["faults"]
            print(f"diagnosis of {faults}: {timed_verify(x, y):.2f} s")

        save_file({"x": values.repeat(1, 1, 10, 1)}, x)
        rotate(x, y, SPEC)
        assert ropelab("verify", x, y, *SPEC)["grade"] == "exact"
        assert ropelab("verify", x, y, *SPEC, "--offset", "1")["faults"] == ["offset"]
        print(f"{10 * TOKENS} tokens verified and diagnosed within {MEMORY >> 20} MB")


if __name__ == "__main__":
    main()
