"""The format of result files."""

import json

import pytest
from made_up import accuracy, result, save, timing


@pytest.mark.parametrize(
    "content, cause",
    [
        ({"model_type": "llama"}, "not a ropelab result"),
        (result("check", version=2), "version 2"),
        (result("check", version="1"), '"version"'),
        (result("check", accuracy={}), "list of rows"),
        (result("check", accuracy=[3]), '"label" is missing'),
        (result("check", accuracy=[accuracy(verdict="PASS")]), '"verdict" must be'),
        (result("check", accuracy=[accuracy(error=[float("nan")])]), '"error" must be'),
        (result("check", accuracy=[accuracy(error=[0] * 17)]), '"error" must be'),
        (result("bench", timing=[timing(), timing(seconds=0)]), 'row 2 of "timing"'),
        (result("bench", timing=[timing(samples=[1, -1])]), '"samples" must be'),
    ],
)
def test_bad_files_are_refused(cli, content, cause):
    name = save(cli.folder, "bad.json", content)
    assert cause in cli.refusal("gate", name, name)


def test_a_file_that_an_editor_saved_reads_alike(cli):
    content = result("check", accuracy=[accuracy()], timing=[timing()])
    save(cli.folder, "plain.json", content)
    content["accuracy"][0] |= {"isa": None, "added_later": [1]}
    content["timing"][0]["threads"] = 1.0
    text = json.dumps(content | {"drift": None}, indent=2).replace("\n", "\r\n")
    (cli.folder / "edited.json").write_bytes(text.encode("utf-8-sig"))
    assert cli.json("gate", "plain.json", "edited.json")["compared"] == 2


def test_files_of_the_first_release_are_still_read(cli):
    files = sorted((cli.root / "tests/data/report/version1").glob("*.json"))
    compared = {
        file.stem: cli.json("gate", file, file)["compared"]
        for file in files
        if file.stem != "prove"
    }
    assert compared == {"bench": 4, "check": 5, "peers": 8, "verify": 1}

    cli("report", *files, "--tables-only", "-o", "out")
    tables = "".join(file.read_text() for file in (cli.folder / "out/tables").glob("*.md"))
    assert "| split | f32-exp | f32 | standard | 2.26e-4 | 0.0569 | 0.890 |" in tables
    assert "| fused | onnxruntime | f16 | 1 | 0 | 2.62 |" in tables
