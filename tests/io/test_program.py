"""What every command shares: usage, and failing without damage."""

import json
import os
import re
import resource
import signal
import subprocess
import time

import numpy as np
import pytest
from io_support import HALF, assert_close, rope, rotated, sample, save_safetensors

X = sample(64, 64, dtype="f4")


def test_every_command_has_help_with_an_example(cli):
    names = re.findall(r"^  (\w+)  +(?!Not in this build)\S", cli("--help").stdout, re.MULTILINE)
    assert {"apply", "list"} <= set(names)
    for name in names:
        assert f"ropelab {name}" in cli(name, "--help").stdout.partition("Example:")[2]
    assert re.fullmatch(r"ropelab [\d.]+\n", cli("--version").stdout)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "no command"),
        ("rotate", "unknown command 'rotate'"),
        ("check --only plugins", "give --plugin"),
        ("list extra", "unexpected argument 'extra'"),
        ("list --all", "unknown option '--all'"),
        ("list -x", "unknown option '-x'"),
        ("list --json=yes", "takes no value"),
        ("apply", "needs IN"),
        ("apply x.npy", "-o FILE.npy"),
        ("apply x.npy --theta", "--theta needs a value"),
        ("apply x.npy -o y.npy --head 64", "unknown option '--head'"),
        ("apply none.npy -o y.npy", "cannot open none.npy"),
        ("apply x.npy -o y.txt", "must be FILE.npy"),
        ("apply x.npy -o none/y.npy --pairing half", "cannot write none/y.npy"),
        ("apply x.npy -o y.npy --pairing half --form best", "fused matrix"),
    ],
)
def test_bad_usage(cli, arguments, cause):
    np.save(cli.folder / "x.npy", X)
    assert cause in cli.refusal(*arguments.split())


def test_what_is_listed_runs_or_is_refused(cli):
    rows = [row for row in cli.json("list")["implementations"] if row["dtype"] == "f32"]
    assert len({row["form"] for row in rows if row["runs_here"]}) == 6
    for row in rows:
        options = *HALF, "--form", row["form"], "--isa", row["isa"]
        if row["runs_here"]:
            assert_close(rotated(cli, X, *options), rope(X))
        else:
            assert "does not run here" in cli.refusal("apply", "x.npy", "-o", "y.npy", *options)


def test_save_writes_the_json_beside_the_text(cli):
    assert cli("list", "--save", "list.json").stdout == cli("list").stdout
    saved = json.loads((cli.folder / "list.json").read_text())
    assert saved["implementations"] == cli.json("list")["implementations"]
    assert "cannot write" in cli.refusal("apply", "none.npy", "--save", "none/x.json")
    cli.refusal("apply", "none.npy", "--save", "list.json")
    assert os.listdir(cli.folder) == ["list.json"]
    assert json.loads((cli.folder / "list.json").read_text()) == saved


@pytest.mark.parametrize("victim", ["dump.safetensors", "link", "positions.npy"])
def test_save_spares_the_inputs(cli, victim):
    save_safetensors(cli.folder / "dump.safetensors", q=X)
    np.save(cli.folder / "positions.npy", np.arange(len(X)))
    (cli.folder / "link").symlink_to("dump.safetensors")
    before = (cli.folder / victim).read_bytes()
    command = "apply", "dump.safetensors:q", "-o", "y.npy", "--positions", "positions.npy", *HALF
    assert "would replace" in cli.refusal(*command, "--save", victim)
    assert (cli.folder / victim).read_bytes() == before
    cli(*command, "--save", "answer.json")


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
@pytest.mark.parametrize("mode", ["w", "a"])
def test_redirected_standard_output_is_written_through(cli, name, mode):
    log = cli.folder / "log"
    with log.open(mode) as out:
        print("earlier", file=out, flush=True)
        subprocess.run([cli.path, "list", "--save", name], stdout=out, check=True)
    assert log.read_text() == "earlier\n" + cli("list", "--json").stdout + cli("list").stdout


def test_names_stay_text(cli):
    name = "a'\"`%s<\udcff.npy"
    np.save(cli.folder / name, X)
    assert cli.json("apply", name, "-o", name, *HALF)["output"] == "a'\"`%s<?.npy"
    assert "two lines.npy" in cli.refusal("apply", "two\nlines.npy", "-o", "y.npy")


def test_other_tensors_are_not_overwritten(cli):
    path = cli.folder / "dump.safetensors"
    save_safetensors(path, q=X, k=X)
    before = path.read_bytes()
    assert "holds 2 tensors" in cli.refusal("apply", f"{path}:q", "-o", path, *HALF)
    assert path.read_bytes() == before


def test_a_failed_write_leaves_the_target(cli):
    np.save(cli.folder / "x.npy", X)

    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    done = cli("apply", "x.npy", "-o", "x.npy", *HALF, status=2, preexec_fn=fill_up)
    assert done.stderr.endswith("x.npy: File too large\n")
    assert os.listdir(cli.folder) == ["x.npy"]
    assert (np.load(cli.folder / "x.npy") == X).all()


@pytest.mark.parametrize("tokens", [1, 20000])
def test_a_full_disk(cli, tokens):
    np.save(cli.folder / "x.npy", np.zeros((tokens, 64)))
    (cli.folder / "y.npy").symlink_to("/dev/full")
    assert "No space left" in cli.refusal("apply", "x.npy", "-o", "y.npy", *HALF)


def test_a_closed_pipe(cli):
    read, write = os.pipe()
    os.close(read)
    done = subprocess.run([cli.path, "list"], stdout=write, stderr=subprocess.PIPE, text=True)
    os.close(write)
    assert done.returncode == 2
    assert done.stderr == "ropelab: cannot write to standard output: Broken pipe\n"


def test_ctrl_c_leaves_the_target(cli):
    with open(cli.folder / "x.bin", "wb") as file:
        file.truncate(1 << 32)
    (cli.folder / "y.npy").write_text("old")
    raw = "--shape", "8388608,128", "--dtype", "f32", "--isa", "scalar"
    command = [cli.path, "apply", "x.bin", "-o", "y.npy", *raw, *HALF]
    with subprocess.Popen(command, cwd=cli.folder, stderr=subprocess.PIPE, text=True) as process:
        while len(os.listdir(cli.folder)) < 3 and process.poll() is None:
            time.sleep(0.001)
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == "ropelab: interrupted\n"
    assert process.returncode == 2
    assert sorted(os.listdir(cli.folder)) == ["x.bin", "y.npy"]
    assert (cli.folder / "y.npy").read_text() == "old"
