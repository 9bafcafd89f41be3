"""The figures, tables and page."""

import csv
import html.parser
import shutil
import subprocess
import xml.etree.ElementTree as ElementTree

import pytest
from made_up import FORMS, HOSTILE, accuracy, everything, result, save, timing

FIGURES = ["error", "equivalence", "throughput", "size", "speedup", "tradeoff", "drift"]
needs_gnuplot = pytest.mark.skipif(not shutil.which("gnuplot"), reason="gnuplot is not installed")


def report(cli, *arguments):
    """Saves the results among the arguments, and returns the names of the figures drawn."""
    words = [
        save(cli.folder, f"{n}.json", word) if isinstance(word, dict) else word
        for n, word in enumerate(arguments)
    ]
    answer = cli.json("report", *words, "-o", "out")
    assert all(figure["drawn"] != ("note" in figure) for figure in answer["figures"])
    return [figure["name"] for figure in answer["figures"] if figure["drawn"]]


def data(cli, figure):
    with open(cli.folder / f"out/figures/{figure}.csv", newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def column(cli, figure, key):
    return {row["name"]: float(row[key]) for row in data(cli, figure) if row[key]}


def table(cli, name):
    lines = (cli.folder / f"out/tables/{name}.md").read_text().splitlines()
    return [line[2:-2].split(" | ") for line in lines[2:]]


class Page(html.parser.HTMLParser):
    def __init__(self, cli):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed((cli.folder / "out/index.html").read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, text):
        self.texts.append(text)


@needs_gnuplot
def test_every_figure_in_every_format_with_names_as_text(cli):
    assert report(cli, everything(HOSTILE)) == FIGURES
    names = {name.replace("\n", " ") for name in HOSTILE}
    figures = cli.folder / "out/figures"
    for figure in FIGURES:
        assert (figures / f"{figure}.png").read_bytes().startswith(b"\x89PNG")
        drawn = {
            text.strip()
            for text in ElementTree.parse(figures / f"{figure}.svg").getroot().itertext()
        }
        assert len(names - drawn) <= (figure == "speedup")  # the reference is in its axis title

        (figures / f"{figure}.pdf").unlink()
        redraw = subprocess.run(["gnuplot", f"{figure}.gp"], cwd=figures, capture_output=True)
        assert (redraw.returncode, redraw.stderr) == (0, b"")
        assert (figures / f"{figure}.pdf").read_bytes().startswith(b"%PDF")
    assert not list(cli.folder.rglob("ran"))

    page = Page(cli)
    assert names <= set(page.texts) and "b" not in page.tags
    assert [link[:5] for link in page.links] == ["data:"] * 7


@needs_gnuplot
def test_peers_with_equal_errors_share_a_curve(cli):
    peers = [accuracy(name, peer=True) for name in ("eager", "compiled")]
    report(cli, result("peers", accuracy=[*peers, accuracy("other", peer=True, error=[1e-3])]))
    assert column(cli, "error", "error") == {"eager +1": 1e-7, "other": 1e-3}
    assert any("eager = compiled" in text for text in Page(cli).texts)


@needs_gnuplot
def test_timings_without_an_isa_have_no_key_of_isas(cli):
    (cli.folder / "gpu.csv").write_text("label,cell,bytes,us\nold,a,1e6,2\nnew,a,1e6,1\n")
    assert "throughput" in report(cli, "gpu.csv")
    drawn = "".join(
        ElementTree.parse(cli.folder / "out/figures/throughput.svg").getroot().itertext()
    )
    assert "old" in drawn and "unstated" not in drawn


def test_latex_escapes(cli):
    report(cli, everything(HOSTILE), "--tables-only")
    text = (cli.folder / "out/tables/accuracy.tex").read_text()
    assert r"100\%\_a\textasciicircum{}b" in text and r"\textless{}b\textgreater{}\&amp;" in text
    assert r"$1.00\times10^{-7}$" in text and r"\toprule" in text
    assert {line.count(" & ") for line in text.splitlines() if line.endswith(r"\\")} == {7}


def test_proofs_stand_beside_observations(cli):
    report(cli, everything(FORMS), "--tables-only")
    assert table(cli, "bounds") == [["fused", "f32", "2.50e-7", "1.00e-7", "0.400"]]
    assert table(cli, "proofs")[0][:4] == ["fused", "proved", "12", "12"]


@needs_gnuplot
def test_a_missing_stage_leaves_a_note_and_no_stale_figure(cli):
    assert "throughput" in report(cli, result("bench", timing=[timing()]))
    (cli.folder / "out/figures/drift.pdf").write_text("the user's own")
    assert report(cli, result("verify", accuracy=[accuracy(error=[1e-7])])) == ["error"]
    assert not list(cli.folder.glob("out/figures/throughput.*"))
    assert (cli.folder / "out/figures/drift.pdf").exists()
    assert any("ropelab bench" in text for text in Page(cli).texts)
    assert report(cli, result("list")) == []


@needs_gnuplot
def test_selecting_and_relating_series(cli):
    rows = [timing(name, cost, noise=0) for name, cost in [("fused", 1), ("a", 2), ("b", 8)]]
    report(cli, result("bench", timing=rows))
    assert column(cli, "throughput", "speed") == {"fused": 40, "a": 20, "b": 5, "memcpy": 40}
    assert column(cli, "speedup", "speedup") == {"a": 2, "b": 8}

    report(cli, "0.json", "--series", "f*,b", "--relative-to", "a")
    assert column(cli, "throughput", "speed") == {"fused": 2, "b": 0.25, "memcpy": 2}
    assert "fused, a, b" in cli.refusal("report", "0.json", "--series", "c", "-o", "out")
    assert "--relative-to" in cli.refusal("report", "0.json", "--relative-to", "c", "-o", "out")


def test_speedups_compare_like_with_like(cli):
    def row(label, cost, **changes):
        return timing(label, cost, noise=0, **changes)

    ours = [
        row("fused", 1, form="fused", recipe="exact"),
        row("fused", 4, form="fused", recipe="exact", language="python"),
        row("fused", 2, form="fused", recipe="tables", language="python"),
        row("fused", 1, form="fused", recipe="exact", cell="other"),
    ]
    peers = [
        row("in C", 3),
        row("in C", 0.75, cell="other"),
        row("on tables", 8, recipe="tables", language="python"),
        row("threaded", 8, threads=2),
        row("narrow", 8, dtype="f16"),
    ]
    report(cli, result("peers", timing=ours + peers), "--tables-only")
    assert [line[1:] for line in table(cli, "speedup")] == [
        ["in C", "f32", "2", "1", "1.50", "0.750", "other"],
        ["on tables", "f32", "1", "0", "4.00", "4.00", "prefill"],
    ]


@needs_gnuplot
def test_machines_and_reruns_merge_without_mixing(cli):
    def run(cost, **envelope):
        return result("bench", timing=[timing("fused", cost, noise=0)], **envelope)

    xeon = "Intel(R) Xeon(R) Gold 6338 CPU @ 2.00GHz"
    (cli.folder / "gpu.csv").write_text("label,cell,dtype,bytes,us\ngpu,prefill,f32,1e6,1\n")
    report(cli, run(1), run(2, cpu=xeon), run(4), "gpu.csv")
    assert column(cli, "throughput", "speed") == {
        "fused (EPYC 9R45)": 40,
        "fused (Xeon Gold 6338)": 20,
        "fused (EPYC 9R45 #2)": 10,
        "gpu": 1000,
        "memcpy": 40,
    }
    report(cli, "2.json", "0.json", "--name", "old,new", "--relative-to", "fused (new)")
    assert column(cli, "speedup", "speedup") == {"fused (old)": 4}


def test_refusals_damage_nothing(cli):
    report(cli, everything(FORMS), "--tables-only")
    rows = (cli.folder / "out/rows/timing.csv").read_bytes()
    assert "is an input" in cli.refusal("report", "out/rows/timing.csv", "-o", "out")
    assert (cli.folder / "out/rows/timing.csv").read_bytes() == rows
    assert "-o DIR" in cli.refusal("report", "0.json")
    assert "cannot" in cli.refusal("report", "0.json", "-o", "0.json")
    assert "--name" in cli.refusal("report", "0.json", "--name", "a,b", "-o", "out")
    without_gnuplot = cli("report", "0.json", "-o", "out", status=2, env={"PATH": "/nowhere"})
    assert "--tables-only" in without_gnuplot.stderr


@needs_gnuplot
def test_a_figure_of_one_cell_takes_the_largest_of_equals(cli):
    rows = [timing(cell="small", size=1 << 10, cost=8), timing(cell="large", size=1 << 24, cost=2)]
    report(cli, result("bench", accuracy=[accuracy()], timing=rows))
    assert column(cli, "tradeoff", "speed") == {"mine": pytest.approx(20, rel=0.05)}
