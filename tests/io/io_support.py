"""A plain float64 RoPE, and files to feed the program."""

import json
import os
import resource
import struct

import ml_dtypes
import numpy as np

BF16 = np.dtype(ml_dtypes.bfloat16)
CODES = {"F64": "f8", "F32": "f4", "F16": "f2", "BF16": BF16, "I64": "i8", "U8": "u1"}
HALF = ("--pairing", "half")
BHTD = ("--layout", "bhtd")


def sample(*shape, dtype="f8"):
    return np.random.default_rng(shape).uniform(-1, 1, shape).astype(dtype)


def ladder(width, theta=1e4):
    return theta ** (-np.arange(0, width, 2) / width)


def turn(x, cos, sin, pairing="half", start=0):
    """x is [..., T, D], and the tables broadcast to [..., T, pairs]."""
    pairs = cos.shape[-1]
    halves = start + np.arange(2 * pairs).reshape(2, -1)
    neighbours = start + np.arange(2 * pairs).reshape(-1, 2).T
    read = halves if pairing == "half" else neighbours
    written = neighbours if pairing == "adjacent" else halves
    y = x.astype("f8")
    a, b = y[..., read[0]], y[..., read[1]]
    y[..., written[0]], y[..., written[1]] = a * cos - b * sin, a * sin + b * cos
    return y


def rope(x, frequencies=None, positions=None, gain=1, **pairing):
    frequencies = ladder(x.shape[-1]) if frequencies is None else frequencies
    positions = np.arange(x.shape[-2]) if positions is None else positions
    angles = np.asarray(positions, "f8")[..., None] * frequencies
    return turn(x, gain * np.cos(angles), gain * np.sin(angles), **pairing)


def assert_close(actual, expected):
    """Within rounding, for values below 1 and positions below 10^5."""
    tolerance = max(1e-10, 4 * float(ml_dtypes.finfo(actual.dtype).eps))
    assert actual.shape == expected.shape
    np.testing.assert_allclose(actual.astype("f8"), expected, rtol=0, atol=tolerance)


def rotated(cli, x, *options, **tensors):
    """What `apply` makes of x. Each keyword is a tensor option."""
    for name, tensor in {"x": x, **tensors}.items():
        np.save(cli.folder / f"{name}.npy", tensor)
    cli("apply", "x.npy", "-o", "y.npy", *options, *(f"--{k}={k}.npy" for k in tensors))
    return np.load(cli.folder / "y.npy").view(x.dtype.newbyteorder("="))


def refusal(cli, x, *options, **tensors):
    for name, tensor in {"x": x, **tensors}.items():
        np.save(cli.folder / f"{name}.npy", tensor)
    named = (f"--{k}={k}.npy" for k in tensors)
    line = cli.refusal("apply", "x.npy", "-o", "refused.npy", *options, *named)
    assert not (cli.folder / "refused.npy").exists()
    return line


def safetensors_bytes(header, data=b""):
    text = header if isinstance(header, bytes) else json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


def save_safetensors(path, metadata=None, **tensors):
    """The header is not padded, so the tensors may be misaligned."""
    header, data = {"__metadata__": metadata} if metadata else {}, b""
    for name, x in tensors.items():
        (code,) = (code for code, dtype in CODES.items() if x.dtype == dtype)
        offsets = [len(data), len(data) + x.nbytes]
        header[name] = {"dtype": code, "shape": x.shape, "data_offsets": offsets}
        data += x.tobytes()
    path.write_bytes(safetensors_bytes(header, data))


def load_safetensors(path):
    raw = path.read_bytes()
    start = 8 + int.from_bytes(raw[:8], "little")
    entries = json.loads(raw[8:start])
    for name, entry in entries.items():
        if name != "__metadata__":
            data = raw[start:][slice(*entry["data_offsets"])]
            entries[name] = np.frombuffer(data, CODES[entry["dtype"]]).reshape(entry["shape"])
    return entries


def capped(cli):
    """Options for `cli` that allow 5 s of CPU and 256 MiB. ASan reserves more than any cap."""
    sanitized = b"__asan_init" in cli.path.read_bytes()

    def limit():
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30) if sanitized else (5, 5))
        if not sanitized:
            resource.setrlimit(resource.RLIMIT_DATA, (256 << 20, 256 << 20))

    return {"preexec_fn": limit, "env": {**os.environ, "OMP_NUM_THREADS": "1"}}
