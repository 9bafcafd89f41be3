"""What fails the gate and what does not."""

import xml.etree.ElementTree as ElementTree

import pytest
from made_up import HOSTILE, accuracy, result, save, timing


@pytest.fixture
def gate(cli):
    def run(baseline, current, *options, status):
        files = save(cli.folder, "old.json", baseline), save(cli.folder, "new.json", current)
        if status == 2:
            return cli.refusal("gate", *files, *options)
        return cli.json("gate", *files, *options, status=status)

    return run


def checked(*rows, **envelope):
    return result("check", accuracy=list(rows), **envelope)


def timed(*rows, **envelope):
    return result("bench", timing=list(rows), **envelope)


def kinds(answer):
    return [finding["kind"] for finding in answer["findings"]]


def errors(band, factor):
    return [1e-7 * (factor if index == band else 1) for index in range(10)]


@pytest.mark.parametrize(
    "change, status, kind",
    [
        ({}, 0, "same"),
        ({"grade": "standard"}, 1, "lost grade"),
        ({"verdict": "inconclusive", "grade": None}, 1, "lost grade"),
        ({"verdict": "fail", "grade": None}, 1, "wrong"),
        ({"verdict": "fail", "grade": None, "input_hash": "other"}, 1, "wrong"),
        ({"error": errors(0, 1.2)}, 0, "same"),
        ({"error": errors(0, 1.3)}, 1, "error grew"),
        ({"error": errors(9, 1.3)}, 1, "error grew"),
        ({"error": errors(3, 0.1)}, 0, "same"),
        ({"error": [1e-7] * 9}, 1, "error grew"),
        ({"output_hash": "other"}, 0, "bits changed"),
    ],
)
def test_accuracy_rules(gate, change, status, kind):
    assert kinds(gate(checked(accuracy()), checked(accuracy(**change)), status=status)) == [kind]


def test_growth_in_a_quiet_band_is_not_hidden_by_a_loud_one(gate):
    before, after = accuracy(error=[0, 1e-7, 1e-2]), accuracy(error=[0, 1e-5, 1e-2])
    (finding,) = gate(checked(before), checked(after), status=1)["findings"]
    assert finding["factor"] == 100
    assert "positions 4 to 15" in finding["detail"]


def test_margins_and_bits_are_options(gate):
    grown = checked(accuracy(error=errors(2, 1.2), output_hash="other"))
    gate(checked(accuracy()), grown, status=0)
    gate(checked(accuracy()), grown, "--error-margin", "10", status=1)
    assert kinds(gate(checked(accuracy()), grown, "--fail-on-bits", status=1)) == ["bits changed"]
    assert "negative" in gate(grown, grown, "--error-margin", "-1", status=2)


def test_other_inputs_compare_only_grades_and_say_so(gate):
    other = accuracy(input_hash="other", output_hash="other", error=errors(1, 100))
    answer = gate(checked(accuracy()), checked(other), "--fail-on-bits", status=0)
    assert "only verdicts and grades" in answer["notes"][0]


def test_a_baseline_holds_on_another_machine(gate):
    portable = accuracy("fused", form="fused", isa="avx2")
    wide = accuracy("fused", form="fused", isa="avx512")
    libm = accuracy("split", form="split", machine_dependent=True)
    baseline = checked(portable, wide, libm, isas=["avx2", "avx512"])
    moved = libm | {"output_hash": "other", "error": errors(4, 1.6)}
    answer = gate(baseline, checked(portable, moved, cpu="Other"), "--fail-on-bits", status=0)
    assert sorted(kinds(answer)) == ["not run", "same", "same"]

    gate(baseline, checked(portable, moved), status=1)
    gate(baseline, checked(portable, moved, cpu="Other"), "--error-margin", "25", status=1)
    gate(baseline, checked(portable | {"error": errors(4, 1.6)}, libm, cpu="Other"), status=1)


@pytest.mark.parametrize("remains", [[], [accuracy("gone", isa="avx2", verdict="not-run")]])
def test_a_row_that_could_have_run_has_vanished(gate, remains):
    baseline = checked(accuracy(), accuracy("gone", isa="avx2"))
    assert kinds(gate(baseline, checked(accuracy(), *remains), status=1)) == ["vanished", "same"]


def test_only_new_failures_are_regressions(gate):
    wrong = accuracy("wrong", verdict="fail", grade=None)
    assert kinds(gate(checked(wrong), checked(wrong, accuracy()), status=0)) == [
        "still wrong",
        "new",
    ]
    gate(checked(accuracy()), checked(accuracy(), wrong), status=1)
    gate(checked(accuracy(), verdict="pass"), checked(accuracy(), verdict="fail"), status=1)


def test_files_that_cannot_be_compared(gate):
    assert "no row ran in both" in gate(checked(accuracy()), timed(timing()), status=2)
    assert "no row ran in both" in gate(checked(accuracy(isa="neon")), checked(), status=2)
    assert "two rows" in gate(checked(accuracy(), accuracy()), checked(accuracy()), status=2)


def test_noise_raises_no_alarm_and_a_slowdown_is_caught(gate):
    def run(seed, slow=None):
        costs = [2.5 if row == slow else 2.0 for row in range(20)]
        return timed(*(timing(f"k{n}", c, 0.02, 100 * seed + n) for n, c in enumerate(costs)))

    for seed in range(1, 21):
        gate(run(0), run(seed), status=0)
        answer = gate(run(0), run(seed, slow=seed - 1), status=1)
        assert (answer["failed"], answer["findings"][0]["row"]) == (1, f"k{seed - 1} f32 prefill")


def test_a_slower_machine_is_no_regression(gate):
    slow = timing(size=3 << 20) | {"bytes": 1 << 20}
    gate(timed(timing()), timed(slow), status=0)


def test_a_busy_neighbour_excuses_only_so_much(gate):
    def beside_a_neighbour(cost, **envelope):  # who slows memcpy by a fifth
        return timed(timing(cost=cost, size=1.2 * 2**20), **envelope)

    assert kinds(gate(timed(timing()), beside_a_neighbour(2.4), status=3)) == ["too noisy"]
    gate(timed(timing()), beside_a_neighbour(3.2), status=1)
    gate(timed(timing()), beside_a_neighbour(2.4, cpu="Other"), status=1)


def test_a_faster_memcpy_is_not_a_slower_kernel(gate):
    assert kinds(gate(timed(timing()), timed(timing(cost=4, size=1 << 19)), status=3)) == [
        "too noisy"
    ]


def test_noise_that_could_hide_a_slowdown_is_no_pass(gate):
    noisy = timing(cost=2.6, noise=0.5, seed=4)
    assert kinds(gate(timed(timing()), timed(noisy), status=3)) == ["too noisy"]


def test_table_is_short_and_worst_first(cli):
    names = [f"k{n}" for n in range(30)]
    grown = [accuracy(name, error=errors(0, 2 + n)) for n, name in enumerate(names)]
    grown[0] |= {"verdict": "fail"}
    save(cli.folder, "old.json", checked(*map(accuracy, names)))
    save(cli.folder, "new.json", checked(*grown, faults=["theta"]))
    lines = cli("gate", "old.json", "new.json", status=1).stdout.splitlines()
    assert "k0 " in lines[1] and "theta" in lines[1] and "k29 " in lines[2]
    assert len(lines) < 20 and lines[-1] == "FAIL: 30 regressions"


def test_junit_and_markdown_keep_names_as_text(gate, cli):
    baseline = checked(*map(accuracy, HOSTILE), accuracy(), accuracy(isa="neon"))
    current = checked(*(accuracy(name, grade="standard") for name in HOSTILE), accuracy())
    gate(baseline, current, "--junit", "gate.xml", "--markdown", "gate.md", status=1)

    suite = ElementTree.parse(cli.folder / "gate.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "skipped")] == ["11", "9", "1"]
    failed = {case.get("name") for case in suite if case.find("failure") is not None}
    assert failed == {name.replace("\n", " ") + " f32" for name in HOSTILE}

    summary = (cli.folder / "gate.md").read_text()
    rows = [line for line in summary.splitlines() if line.startswith("| FAIL")]
    assert [row.replace("\\|", "").count("|") for row in rows] == [5] * len(HOSTILE)
    assert "<" not in summary and "`" not in summary.replace("\\`", "")


def test_outputs_never_replace_inputs(gate, cli):
    same = checked(accuracy())
    assert "is an input" in gate(same, same, "--junit", "./old.json", status=2)
    assert "cannot write" in gate(same, same, "--markdown", "/dev/full", status=2)
    cli("gate", "old.json", "new.json")
