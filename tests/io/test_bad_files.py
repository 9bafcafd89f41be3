"""Damaged and hostile files are refused in one line, quickly and in little memory."""

import io
import struct
import zipfile

import numpy as np
import pytest
from io_support import HALF, capped, safetensors_bytes, sample, save_safetensors

X = sample(4, 8, dtype="f4")


def saved(save, *args, **kwargs):
    file = io.BytesIO()
    save(file, *args, **kwargs)
    return file.getvalue()


def npy(shape, descr="<f4"):
    header = f"{{'descr': '{descr}', 'fortran_order': False, 'shape': {shape}}}".encode()
    return b"\x93NUMPY\2\0" + struct.pack("<I", len(header)) + header + X.tobytes()


def npz(member, claimed=None):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("x.npy", member)
        archive.filelist[0].file_size = claimed or len(member)
    return file.getvalue()


def safetensors(**changes):
    entry = {"dtype": "F32", "shape": [4, 8], "data_offsets": [0, 128], **changes}
    return safetensors_bytes({"x": entry}, X.tobytes())


BAD = [
    ("x.npy", b"", "not a .npy file"),
    ("x.npy", npy((4, 9)), "truncated"),
    ("x.npy", npy((4, 6)), "too long"),
    ("x.npy", npy((2**32, 2**32)), "overflows"),
    ("x.npy", npy((0, 2**40, 2**40)), "overflows"),
    ("x.npy", npy((-4, -8)), "malformed"),
    ("x.npy", npy((1,) * 9), "limit of 8 axes"),
    ("x.npy", npy((1,) * 30000), "limit of 64 KiB"),
    ("x.npy", npy((4, 4), "<c8"), "'<c8'"),
    ("x.npy", npy((4, 4), "|O"), "'|O'"),
    ("x.npy", saved(np.save, np.zeros(2, "f4,f4")), "records"),
    ("x.npy", npy((4, 8)).replace(b"\2", b"\4", 1), "version 4"),
    ("x.npz", npy((4, 8)), "not a .npz file"),
    ("x.npz", saved(np.savez, a=X, b=X), "name one as FILE:NAME, from a, b"),
    ("x.npz", saved(np.savez, X).replace(X.tobytes()[:4], b"junk"), "damaged"),
    ("x.npz", npz(npy((2**20, 2**20)), 2**42), "more bytes than the archive can hold"),
    ("x.npz", npz(npy((40, 8)), len(npy((40, 8))) + 9 * 128), "damaged"),
    ("x.npz", npz(bytes(20 << 20)), "not a .npy file"),
    ("x.safetensors", b"version https://git-lfs", "not a safetensors file"),
    ("x.safetensors", struct.pack("<Q", 2**63) + b"{}", "limit of 64 MiB"),
    ("x.safetensors", safetensors_bytes(b'{"x":' + b"[" * 10**6), "limit of 64"),
    ("x.safetensors", safetensors_bytes(b'{"x":[' + b"{}," * 10**6), "limit of 2000000 values"),
    ("x.safetensors", safetensors_bytes({}), "holds no tensor"),
    ("x.safetensors", safetensors(shape=[2**62, 4]), "overflows"),
    ("x.safetensors", safetensors(shape=[4, 7.5]), "no count"),
    ("x.safetensors", safetensors(shape=[4, 4]), "too long"),
    ("x.safetensors", safetensors(data_offsets=[64, 192]), "outside the file"),
    ("x.safetensors", safetensors(data_offsets=[-64, 64]), "outside the file"),
    ("x.safetensors", safetensors(data_offsets=None), "malformed"),
    ("x.safetensors", safetensors(dtype="F8_E4M3"), "'F8_E4M3'"),
    ("x.bin", X.tobytes(), "--shape and --dtype"),
    ("it's `x`.pt", b"PK", "f + \".safetensors\")' 'it'\\''s `x`.pt'"),
]


@pytest.mark.parametrize(("name", "content", "cause"), BAD, ids=[f"{n} {c}" for n, _, c in BAD])
def test_refused(cli, name, content, cause):
    (cli.folder / name).write_bytes(content)
    done = cli("apply", name, "-o", "y.npy", *HALF, status=2, **capped(cli))
    (line,) = done.stderr.splitlines()
    assert cause in line
    assert [path.name for path in cli.folder.iterdir()] == [name]


@pytest.mark.parametrize(
    ("name", "content"),
    [("x.npy", npy((4, 8))), ("x.npz", npz(npy((4, 8)))), ("x.safetensors", safetensors())],
    ids=["npy", "npz", "safetensors"],
)
def test_every_truncation(cli, name, content):
    (cli.folder / name).write_bytes(content)
    cli("apply", name, "-o", "y.npy", *HALF)
    for size in range(1, len(content), 17):
        (cli.folder / name).write_bytes(content[:size])
        assert name in cli.refusal("apply", name, "-o", "y.npy", *HALF)


def test_a_missing_name_lists_the_names(cli):
    save_safetensors(cli.folder / "x.safetensors", **{f"layer.{i}": X for i in range(500)})
    line = cli.refusal("apply", "x.safetensors:q", "-o", "y.npy", *HALF)
    assert "no tensor 'q'; it holds layer.0, layer.1," in line
    assert line.endswith(" more")


def test_a_config_with_no_end(cli):
    np.save(cli.folder / "x.npy", X)
    with open(cli.folder / "huge.json", "wb") as file:
        file.truncate(1 << 32)
    for config, cause in ("huge.json", "limit of 64 MiB"), ("/dev/zero", "does not end"):
        done = cli("apply", "x.npy", "-o", "y.npy", "--config", config, status=2, **capped(cli))
        assert cause in done.stderr
