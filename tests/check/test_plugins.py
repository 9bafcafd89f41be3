"""Plug-ins: sound ones pass, each faulty one is caught and explained, and the rest are refused."""

import json
import shlex
import shutil

import pytest

QUICK = ("--dtype", "f32", "--pairing", "half")


def plugin(cli, name):
    return cli.build / "tests" / "check" / f"{name}.so"


def sweep(cli, name, *options, status=0):
    arguments = ("check", "--only", "plugins", "--plugin", plugin(cli, name), *options)
    return cli.json(*arguments, status=status)


@pytest.fixture
def finding_of(cli, monkeypatch):
    def run(fault, *options):
        monkeypatch.setenv("FAULT", fault)
        result = sweep(cli, "faulty", *QUICK, *options, status=1)
        assert result["verdict"] == "fail"
        (finding,) = result["findings"]
        assert result["faults"] == finding["faults"]
        return finding

    return run


def test_float32_angles_pass_as_standard_but_not_as_exact(cli):
    (row,) = sweep(cli, "example")["accuracy"]
    assert (row["label"], row["verdict"], row["grade"]) == ("example", "pass", "standard")
    assert row["cases"] > 50 and row["skipped"] > 0
    assert sweep(cli, "example", "--require", "exact", status=1)["verdict"] == "fail"


def test_a_kernel_with_every_feature_skips_nothing(cli):
    rows = sweep(cli, "faulty")["accuracy"]
    assert [(row["dtype"], row["grade"], row["skipped"]) for row in rows] == [
        ("f32", "exact", 0),
        ("bf16", "exact", 0),
    ]


@pytest.mark.parametrize(
    ("fault", "named", "smallest", "passes"),
    [
        ("tail", "unrotated", "channels 2", "with 64 channels"),
        ("strides", "strides", "tokens", "with dense tensors"),
        ("clobber", "aliasing", "in place", "out of place"),
        ("decode", "unwritten", "batch 2, heads 1, tokens 1,", "with two tokens"),
        ("first-row-positions", "positions", "batch 2,", "with fewer batch rows"),
        ("backward", "direction", "backward", "forward"),
        ("crash", "crash", "heads 11, tokens 1, channels 2", "with fewer heads"),
        ("exit", "crash", "heads 11,", "with fewer heads"),
        ("error", "error", "k heads 1", "without k"),
    ],
)
def test_a_fault_is_named_shrunk_and_replayed(cli, finding_of, fault, named, smallest, passes):
    finding = finding_of(fault)
    assert named in finding["faults"]
    assert smallest in finding["smallest"]
    assert passes in finding["passes"]
    assert f"FAIL faulty: {named}" in cli(*shlex.split(finding["replay"])[1:], status=1).stdout


def test_the_worst_element_is_printed_with_its_value(cli, finding_of):
    replay = shlex.split(finding_of("decode")["replay"])[1:]
    assert ": got nan, expected " in cli(*replay, status=1).stdout


def test_writes_outside_the_output_are_located(finding_of):
    finding = finding_of("past-the-end")
    assert finding["faults"] == ["stray-write"]
    assert "1 past the end of row q_out[1, 1, 15]" in finding["what"][0]
    assert "batch 1, heads 1, tokens 1, channels 2" in finding["smallest"]
    assert finding_of("scratch")["faults"] == ["input-overwritten"]


def test_state_names_the_call_that_left_it(cli, finding_of):
    finding = finding_of("state")
    assert finding["faults"] == ["state"]
    assert 'after the call "long"' in finding["what"][0]
    assert cli.json(*shlex.split(finding["replay"])[1:], status=1)["faults"] == ["state"]


def test_a_hang_is_a_finding(finding_of):
    finding = finding_of("hang", "--case", "decode", "--timeout", 2)
    assert finding["faults"] == ["hang"]
    assert "within 2 s" in finding["what"][0]


def test_an_early_fault_does_not_hide_a_crash(cli, monkeypatch):
    monkeypatch.setenv("FAULT", "two-bugs")
    assert sweep(cli, "faulty", *QUICK, status=1)["faults"] == ["stray-write", "crash"]


def test_failing_does_not_change_the_inputs(cli, monkeypatch):
    (sound,) = sweep(cli, "faulty", *QUICK)["accuracy"]
    monkeypatch.setenv("FAULT", "crash")
    (broken,) = sweep(cli, "faulty", *QUICK, status=1)["accuracy"]
    assert sound["input_hash"] == broken["input_hash"]


def test_a_sweep_that_could_show_nothing_is_no_pass(cli, monkeypatch):
    assert sweep(cli, "example", "--max-position", 0, status=3)["verdict"] == "inconclusive"
    assert sweep(cli, "example", "--pairing", "adjacent", status=3)["verdict"] == "inconclusive"
    monkeypatch.setenv("FAULT", "skip")
    (row,) = sweep(cli, "faulty", *QUICK, status=3)["accuracy"]
    assert (row["verdict"], row["cases"]) == ("inconclusive", 0) and row["skipped"] > 50
    monkeypatch.setenv("FAULT", "skip-bf16")
    assert sweep(cli, "faulty", "--case", "offset", status=3)["verdict"] == "inconclusive"


def test_prints_stay_out_of_the_result(cli, monkeypatch):
    monkeypatch.setenv("FAULT", "chatter")
    assert sweep(cli, "faulty", "--case", "offset")["verdict"] == "pass"


def test_a_config_narrows_the_sweep_to_its_model(cli, tmp_path):
    config = {"model_type": "llama", "head_dim": 96, "rope_theta": 5e5}
    config["max_position_embeddings"] = 32768
    (tmp_path / "plain.json").write_text(json.dumps(config))
    config["rope_scaling"] = {"rope_type": "linear", "factor": 4}
    (tmp_path / "scaled.json").write_text(json.dumps(config))
    (row,) = sweep(cli, "example", "--config", "plain.json")["accuracy"]
    assert row["max_position"] == 32767
    result = sweep(cli, "example", "--config", "scaled.json", status=1)
    assert result["faults"] == ["scaling"]
    assert "channels 96" in result["findings"][0]["smallest"]


def test_a_bare_name_with_quotes_is_a_file_here(cli, tmp_path, monkeypatch):
    name = "my `rope`, it's.so"
    shutil.copy(plugin(cli, "faulty"), tmp_path / name)
    monkeypatch.setenv("FAULT", "clobber")
    arguments = ("check", "--plugin", name, "--case", "width-in-place", "--widths", 8, *QUICK)
    assert name in shlex.split(cli.json(*arguments, status=1)["findings"][0]["replay"])


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("other_symbol", "does not export ropelab_plugin"),
        ("later_version", "version 2"),
        ("no_dtypes", "dtypes"),
        ("absent", "No such file"),
    ],
)
def test_a_library_that_is_no_plugin_is_refused(cli, name, cause):
    assert cause in cli.refusal("check", "--plugin", plugin(cli, name))


def test_a_file_that_is_no_library_is_refused(cli, tmp_path):
    (tmp_path / "text.so").write_text("int main;")
    (tmp_path / "cut.so").write_bytes(plugin(cli, "example").read_bytes()[:2000])
    for name in "text.so", "cut.so", ".":
        assert name in cli.refusal("check", "--plugin", name)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--widths", 7), "even"),
        (("--widths", 1 << 20), "4096"),
        (("--theta", 0), "theta"),
        (("--max-position", -1), "--max-position"),
        (("--timeout", 0), "--timeout"),
        (("--require", "best"), "--require"),
        (("--dtype", "f64"), "none of the selected dtypes"),
        (("--only", "kernels"), "leaves out"),
    ],
)
def test_bad_options_are_refused(cli, options, cause):
    assert cause in cli.refusal("check", "--plugin", plugin(cli, "example"), *options)


def test_two_plugins_need_two_names(cli):
    example = ("--plugin", plugin(cli, "example"))
    assert "two plug-ins" in cli.refusal("check", "--case", "short", *example, *example)
    rows = sweep(cli, "faulty", *example, "--case", "short", *QUICK)["accuracy"]
    assert [row["label"] for row in rows] == ["faulty", "example"]
