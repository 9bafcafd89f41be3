"""`ropelab bench`: what it selects, what it refuses to time, and what it writes."""

import contextlib
import itertools
import os
import platform
import pty
import shutil
import statistics
import subprocess

import pytest

QUICK = ["--seconds", "1e-5"]
ONE_WAY = ["--pairing", "half", "--layout", "bthd", "--place", "out", "--threads", "1"]
FUSED = ["--form", "fused", "--isa", "best", "--angles", "computed"]
ONE_ROW = [*QUICK, *ONE_WAY, *FUSED, "--dtype", "f32"]


def plugin(cli, fault):
    return ["--plugin", cli.build / "tests" / "bench" / f"libbench_{fault}.so"]


def keys(rows, *names):
    return [tuple(row.get(name) for name in names) for row in rows]


def test_the_sample_has_every_implementation_and_every_shape(cli):
    sample, grid = cli.json("bench", "--list"), cli.json("bench", "--list", "--all")
    here = [row for row in cli.json("list")["implementations"] if row["runs_here"]]
    own = [row for row in here if row["form"] != "blas"]
    compared = [row for row in sample["rows"] if row["cell"] == "prefill-128/bthd/half/out"]
    blas = {("blas", None, row["dtype"]) for row in here}
    expected = {*keys(own, "form", "isa", "dtype"), *blas}
    assert set(keys(compared, "label", "isa", "dtype")) == expected
    assert {"exact", "tables", "f64-power", "f32-exp", "f32-power"} == {
        row["recipe"] for row in compared
    }
    assert sample["shapes"] == grid["shapes"]
    names = keys(grid["rows"], "label", "isa", "dtype", "recipe", "cell", "threads")
    assert len(set(names)) == len(names)


def test_the_grid_crosses_every_axis(cli):
    rows = cli.json("bench", "--list", "--all", "--shape", "flux", *FUSED)["rows"]
    axes = ["f64", "f32", "f16", "bf16"], ["adjacent", "half"], ["bthd", "bhtd"], ["in", "out"]
    assert sorted(keys(rows, "dtype", "pairing", "layout", "place", "threads")) == sorted(
        itertools.product(*axes, [1, 2])
    )


def test_shapes_have_the_positions_of_their_work(cli):
    shapes = {shape["name"]: shape for shape in cli.json("bench", "--list")["shapes"]}
    assert len(set(shapes["decode-batch"]["positions"])) == shapes["decode-batch"]["batches"]
    assert shapes["packed"]["positions"].count(0) > 40
    flux = shapes["flux"]
    last_token = flux["positions"][flux["tokens"] - 1 :: flux["tokens"]]
    assert last_token == [0, 31, 31]


def test_a_row_has_its_samples_beside_memcpys(cli):
    (row,) = cli.json("bench", *ONE_ROW, "--shape", "2x3+1x5x6")["timing"]
    assert row["cell"] == "2x3+1x5x6/bthd/half/out"
    assert row["bytes"] == 2 * 4 * 5 * 6 * 4
    assert len(row["samples"]) == len(row["memcpy_samples"]) >= 9
    assert row["seconds"] == statistics.median(row["samples"]) > 0
    assert row["memcpy_seconds"] == statistics.median(row["memcpy_samples"]) > 0


def test_every_kind_of_call_passes_its_check(cli):
    small = cli.json("bench", *QUICK, "--shape", "1x2+1x3x10", "--angles", "all")
    shapes = "decode-batch,partial,mrope,qkv,prefill-4"
    named = cli.json("bench", *QUICK, *FUSED[:4], "--dtype=bf16", "--threads=1", "--shape", shapes)
    assert {row["label"] for row in small["timing"]} >= {"matrix", "fused", "blas"}
    assert all("seconds" in row for row in named["timing"])
    assert {row["cell"].split("/")[0] for row in named["timing"] if "sweep" in row} == {"prefill-4"}


def test_gate_reads_the_result(cli):
    (cli.folder / "run.json").write_text(cli("bench", *ONE_ROW, "--shape=decode", "--json").stdout)
    cli("gate", "run.json", "run.json")


def test_an_isa_that_is_lacking_is_not_run(cli):
    lacking = "neon" if platform.machine() == "x86_64" else "avx2"
    call = ["bench", *QUICK, *ONE_WAY, "--form=split", "--angles=computed", "--dtype=f32"]
    call += ["--shape=decode", "--isa"]
    rows = cli.json(*call, f"scalar,{lacking}")["timing"]
    assert keys(rows, "isa", "verdict") == [("scalar", None), (lacking, "not-run")]
    assert f"lacks {lacking}" in cli.refusal(*call, lacking)


def test_an_emulator_times_nothing(cli):
    qemu = shutil.which(f"qemu-{platform.machine()}")
    if not qemu or b"__asan_init" in cli.path.read_bytes():
        pytest.skip("needs qemu-user, and a build without AddressSanitizer")
    command = [qemu, cli.path, "bench", *ONE_ROW, "--shape=decode"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "emulator" in done.stderr


def test_a_plugin_is_timed_where_it_can_run(cli):
    call = ["bench", *QUICK, *plugin(cli, "sound"), "--form=plugin", "--shape=1x2+1x9x8"]
    rows = cli.json(*call, "--threads=1")["timing"]
    assert {row["label"] for row in rows} == {"mine <100%>"}
    for row in rows:
        assert ("seconds" in row) == (row["dtype"] == "f32" and "/half/" in row["cell"])
    assert "mine <100%>" in cli(*call).stdout


@pytest.mark.parametrize("fault", ["writes_nothing", "wrong_when_large", "crashes"])
def test_a_faulty_plugin_is_not_timed(cli, fault):
    call = ["bench", *ONE_ROW, *plugin(cli, fault), "--shape=1x2x777x8"]
    result = cli.json(*call, status=1)
    assert keys(result["timing"], "label") == [("fused",)]
    assert keys(result["failed"], "label") == [("mine <100%>",)]
    if fault == "wrong_when_large":  # it passes the sweep, so only the row's own check can see it
        assert "does not earn the grade" in cli(*call, status=1).stdout


def test_a_plugin_that_crashes_on_loading_is_refused(cli):
    assert "it crashed" in cli.refusal("bench", "--list", *plugin(cli, "crashes_on_load"))


def test_two_builds_of_one_plugin_keep_apart(cli):
    sound = plugin(cli, "sound")
    shutil.copy(sound[1], cli.folder / "copy.so")
    rows = cli.json("bench", "--list", *ONE_ROW, "--shape=decode", *sound, "--plugin=./copy.so")
    assert keys(rows["rows"], "label") == [("fused",), (str(sound[1]),), ("./copy.so",)]
    assert "twice" in cli.refusal("bench", *sound, *sound)


def test_progress_shows_only_on_a_terminal(cli):
    assert cli("bench", *ONE_ROW, "--shape=decode").stderr == ""
    reader, writer = pty.openpty()
    command = [cli.path, "bench", *ONE_ROW, "--shape=decode"]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=writer, check=True)
    os.close(writer)
    shown = b""
    with contextlib.suppress(OSError), open(reader, "rb", buffering=0) as terminal:
        while chunk := terminal.read(4096):
            shown += chunk
    assert b"50%" in shown


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--shape=prefil-512", "prefil-512"),
        ("--shape=1x2x3", "1x32+8x512x128"),
        ("--shape=1x0x3x4", "1x0x3x4"),
        ("--shape=1x2+x3x4", "1x2+x3x4"),
        ("--shape=1x2x3x5", "odd"),
        ("--shape=99999999999999999999x9x9x8", "2^40"),
        ("--shape=1024x1024x1024x1024", "MiB"),
        ("--form=fast", "fused"),
        ("--form=plugin", "--plugin"),
        ("--angles=mine", "prepared"),
        ("--threads=0", "--threads"),
        ("--seconds=0", "--seconds"),
        ("--plugin=missing.so", "missing.so"),
    ],
)
def test_bad_options_are_refused(cli, option, cause):
    assert cause in cli.refusal("bench", option)
