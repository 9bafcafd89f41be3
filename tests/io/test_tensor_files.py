"""Every way of saving a tensor gives the same result."""

import numpy as np
import pytest
from io_support import (
    BF16,
    BHTD,
    HALF,
    assert_close,
    capped,
    load_safetensors,
    rope,
    rotated,
    sample,
    save_safetensors,
)

X = sample(2, 3, 5, 8, dtype="f4")


def result(cli, reference, *options):
    cli("apply", reference, "-o", "y.npy", *BHTD, *HALF, *options)
    return np.load(cli.folder / "y.npy")


@pytest.mark.parametrize("dtype", ["<f8", "<f4", "<f2", ">f8", ">f4", ">f2", BF16])
@pytest.mark.parametrize("order", "CF")
def test_npy_types_and_orders(cli, dtype, order):
    x = X.astype(dtype, order=order)
    assert_close(rotated(cli, x, *BHTD, *HALF), rope(x))


@pytest.mark.parametrize("version", [1, 2, 3])
def test_npy_versions(cli, version):
    with open(cli.folder / "x.npy", "wb") as file:
        np.lib.format.write_array(file, X, (version, 0))
    assert_close(result(cli, "x.npy"), rope(X))


def test_npy_header_from_another_writer(cli):
    header = b'{"shape":(2L,3L,5L,8L),"fortran_order":False,"descr":"<f4"}\n\n'
    raw = b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little") + header + X.tobytes()
    (cli.folder / "x.npy").write_bytes(raw)
    assert_close(result(cli, "x.npy"), rope(X))


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_npz(cli, save):
    large = sample(1, 1, 33000, 64).astype(">f8")  # past what is unpacked in memory
    save(cli.folder / "one.npz", X)
    save(cli.folder / "a:b.npz", **{"layer:0/q": X, "large": large.round(1)})
    assert_close(result(cli, "one.npz"), rope(X))
    assert_close(result(cli, "a:b.npz:layer:0/q"), rope(X))
    assert_close(result(cli, "a:b.npz:large"), rope(large.round(1)))


@pytest.mark.parametrize("dtype", ["f8", "f4", "f2", BF16])
@pytest.mark.parametrize("before", [0, 1])
def test_safetensors_keep_name_shape_and_type(cli, dtype, before):
    x = X.astype(dtype)
    save_safetensors(cli.folder / "in.safetensors", pad=np.zeros(before, "u1"), **{'q "<%s': x})
    cli("apply", 'in.safetensors:q "<%s', "-o", "out.safetensors", *BHTD, *HALF)
    ((name, y),) = load_safetensors(cli.folder / "out.safetensors").items()
    assert (name, y.dtype) == ('q "<%s', x.dtype)
    assert_close(y, rope(x))


def test_threads_keep_the_blocks_in_order(cli, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    x = sample(1, 3, 9001, 128, dtype="f4")
    assert_close(rotated(cli, x, *BHTD, *HALF, "--threads", 3), rope(x))


def test_raw_dump(cli):
    X.tofile(cli.folder / "x.bin")
    assert_close(result(cli, "x.bin", "--shape", "2,3,5,8", "--dtype", "float32"), rope(X))


@pytest.mark.parametrize("dtype", [*"bBhHiIlLefd", ">i4", BF16])
def test_positions_of_any_type(cli, dtype):
    positions = np.array([3, 0, 100, 7, 7])
    y = rotated(cli, X, *BHTD, *HALF, positions=positions.astype(dtype))
    assert_close(y, rope(X, positions=positions))


@pytest.mark.parametrize("shape", [(0, 3, 5, 8), (2, 0, 5, 8), (2, 3, 0, 8)])
def test_empty_tensors(cli, shape):
    assert rotated(cli, np.zeros(shape, "f4"), *BHTD, *HALF).shape == shape


def test_output_may_be_the_input(cli):
    np.save(cli.folder / "x.npy", X)
    (cli.folder / "x.npy").chmod(0o640)
    (cli.folder / "link.npy").symlink_to("x.npy")
    cli("apply", "x.npy", "-o", "link.npy", *BHTD, *HALF)
    assert_close(np.load(cli.folder / "x.npy"), rope(X))
    assert (cli.folder / "link.npy").is_symlink()
    assert (cli.folder / "x.npy").stat().st_mode & 0o777 == 0o640


def test_rewriting_keeps_metadata(cli):
    save_safetensors(cli.folder / "x.safetensors", {"from": "a run"}, q=X)
    cli("apply", "x.safetensors", "-o", "x.safetensors:turned", *BHTD, *HALF)
    saved = load_safetensors(cli.folder / "x.safetensors")
    assert saved["__metadata__"] == {"from": "a run"}
    assert_close(saved["turned"], rope(X))


def test_a_file_larger_than_the_memory_allowed(cli):
    with open(cli.folder / "x.bin", "wb") as file:
        file.truncate(320 << 20)
    (cli.folder / "y.npy").symlink_to("/dev/null")
    raw = "--shape", "1,20480,32,128", "--dtype", "f32", "--layout", "bthd"
    done = cli("apply", "x.bin", "-o", "y.npy", *raw, *HALF, **capped(cli))
    assert "[1, 20480, 32, 128]" in done.stdout
