"""Timings from elsewhere, as spreadsheets save them."""

import csv

import pytest
from made_up import HOSTILE, everything, save

CLEAN = "label,cell,dtype,bytes,us\ngpu,small,bf16,4096,1.5\ngpu,large,bf16,1048576,1234.5\n"
EXPECTED = [("gpu", "small", "bf16", 4096, 1.5e-6), ("gpu", "large", "bf16", 1048576, 1234.5e-6)]


def exported(cli, name):
    cli("report", name, "--tables-only", "-o", "out")
    with open(cli.folder / "out/rows/timing.csv", newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write(cli, text, name="times.csv"):
    (cli.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r").strip(),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", ";"),
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
        "Kernel times, H100,,,\n,,,,\n\n" + CLEAN + ",,,,\n",
        CLEAN.replace("label,cell", "Label,CELL").replace("us\n", "Time (µs)\n"),
        CLEAN.replace("bf16", "bfloat16").replace("1234.5", "1.2345E+03"),
        CLEAN.replace("1048576", '"1,048,576"').replace("1234.5", '"1,234.5"'),
        CLEAN.replace("4096", '"4,096"'),
        CLEAN.replace("\n", ",,\n"),
    ],
)
def test_every_spelling_reads_alike(cli, text):
    rows = exported(cli, write(cli, text))
    assert [
        (r["label"], r["cell"], r["dtype"], int(r["bytes"]), float(r["seconds"])) for r in rows
    ] == [(*row[:4], pytest.approx(row[4], rel=1e-3)) for row in EXPECTED]


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "no header row"),
        ("label,cell,us\n", "no rows"),
        ("label,cell,time\na,b,1\n", "column of times"),
        ("label,us\na,1\n", '"cell"'),
        ("label,cell,us,ms\na,b,1,1\n", "two columns"),
        ("label;cell;us\na;b;1,234\n", "could be 1234 or 1.234"),
        ("label;cell;us\na;b;1.234\n", "could be 1.234 or 1234"),
        ("label,cell,us\na,b,1,5\n", "more fields"),
        ("title\r\nlabel,cell,us\r\n\r\na,b,fast\r\n", "row 4"),
        ("label,cell,us\na,b,nan\n", "not a number"),
        ("label,cell,us\na,b,0\n", "no time"),
        ("label,cell,us\na,b,\n", "no time"),
        ('label,cell,us\n"a,b,1\n', "never closed"),
        ("label,cell,tokens,us\na,b,1,1\na,b,512,90\n", 'differs in "tokens"'),
        (CLEAN.encode("utf-16"), "UTF-8"),
        ("label,cell,us\ngröße,b,1\n".encode("latin-1"), "UTF-8"),
        pytest.param("label,cell,us\n" + "," * 2_000_000, "fields", id="many fields"),
        pytest.param(" " * (9 << 20), "larger than", id="large"),
    ],
)
def test_what_is_unclear_is_refused(cli, text, cause):
    assert cause in cli.refusal("report", write(cli, text), "-o", "out")


def test_repeated_rows_are_samples(cli):
    text = "label,cell,sample,ms,memcpy_ms\n" + "".join(f"a,b,{n},{n},1\n" for n in (5, 1, 3, 2, 4))
    (row,) = exported(cli, write(cli, text))
    assert [float(row[key]) for key in ("seconds", "spread", "memcpy_seconds")] == [
        3e-3,
        0.6667,
        1e-3,
    ]


def test_gate_takes_csv_and_says_what_it_compared(cli):
    files = write(cli, CLEAN), write(cli, CLEAN.replace("1.5", "1.9"), "slow.csv")
    answer = cli.json("gate", *files, status=1)
    assert [finding["kind"] for finding in answer["findings"]] == ["slower", "same"]
    assert "raw times" in answer["notes"][0]


def test_exported_rows_read_back_and_hold_no_formula(cli):
    rows = exported(cli, save(cli.folder, "all.json", everything(HOSTILE)))
    assert {row["label"] for row in rows} == {
        name.replace("\n", " ").replace("=1", "'=1").replace("@", "'@") for name in HOSTILE
    }
    again = exported(cli, write(cli, (cli.folder / "out/rows/timing.csv").read_bytes()))
    for key in "label", "cell", "machine", "bytes", "spread":
        assert [row[key] for row in again] == [row[key] for row in rows]
