"""The project under its own gate. docs/gate.md gives the command that renews the baseline."""


def test_no_regression_from_the_committed_baseline(cli):
    current = cli("check", "--only", "kernels,recipes", "--json").stdout
    (cli.folder / "current.json").write_text(current)
    answer = cli.json("gate", cli.root / "tests/data/report/baseline.json", "current.json")
    assert not any("inputs differ" in note for note in answer["notes"]), "renew the baseline"
    portable = [row for row in answer["findings"] if row["row"].startswith("fused scalar")]
    assert {row["kind"] for row in portable} == {"same"}
