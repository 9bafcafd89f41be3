"""Times fused against its peers, and prints the targets, met or missed. See docs/benchmarks.md.

Exits with 1 if fused fails a verification, or if a peer fails all of them or on its own angles.
A peer that is wrong in some cells is only reported, and so is a missed target.
"""

import argparse
import json
import sys
from importlib.metadata import version
from pathlib import Path

from timing import program  # first: the package sets what the peers read as they load

# isort: split
import torch
from timing import targets
from timing.accuracy import accuracy
from timing.attention import attention, openblas
from timing.contest import PEERS, contest
from timing.program import GGML, Json

FILTERS = ("shape", "dtype", "pairing", "layout", "place", "threads")
PARTS = ("accuracy", "c", "python", "attention")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, required=True, help="the result file")
    parser.add_argument("--part", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--peer", nargs="+", choices=PEERS, default=list(PEERS), help="from Python")
    parser.add_argument("--all", action="store_true", help="the whole grid, instead of a sample")
    for name in FILTERS:
        parser.add_argument(f"--{name}", help="as for `ropelab bench`")
    parser.set_defaults(dtype="f32,f16,bf16")
    arguments = parser.parse_args()
    if not set(arguments.dtype.split(",")) <= {"f32", "f16", "bf16"}:
        parser.error("peers are timed in f32, f16 and bf16")
    if not arguments.output.parent.is_dir():
        parser.error(f"there is no folder {arguments.output.parent}")
    return arguments


def bench(arguments: argparse.Namespace, *more: object) -> Json:
    filters = [f"--{name}={value}" for name in FILTERS if (value := getattr(arguments, name))]
    ours = ["--form=fused", "--isa=best", "--angles=computed"]
    return program.ropelab("bench", *ours, *filters, *["--all"] * arguments.all, *more)


def time_from_c(arguments: argparse.Namespace, result: Json) -> None:
    answer = bench(arguments, "--plugin", GGML, "--seconds=0.03")
    result["tools"]["ggml"] = program.ggml_fact("version")
    result["failed"] += answer.get("failed", [])
    for row in answer.get("timing", []):
        if "seconds" in row:
            brief = {key: value for key, value in row.items() if not key.endswith("samples")}
            result["timing"].append(program.as_peer(brief))


def time_from_python(listing: Json, peers: list[str], result: Json) -> None:
    shapes = {shape["name"]: shape for shape in listing["shapes"]}
    rows = [row for row in listing["rows"] if row["threads"] <= result["machine"]["cores"]]
    for done, row in enumerate(rows):
        if sys.stderr.isatty():
            print(f"\rCell {done + 1} of {len(rows)}", end="\033[K\r", file=sys.stderr)
        contest(row, shapes[row["shape"]], peers, result)


def measure(arguments: argparse.Namespace) -> Json:
    listing = bench(arguments, "--list")
    result = {key: value for key, value in listing.items() if key not in ("rows", "shapes")}
    tools = {name: version(name) for name in ("torch", "transformers", "onnxruntime", "openvino")}
    result |= {"command": "peers", "tools": tools}
    result |= {"accuracy": [], "timing": [], "attention": [], "failed": []}
    if "accuracy" in arguments.part:
        result["accuracy"] += [row for name in arguments.peer for row in accuracy(name)]
        swept = program.ropelab("check", "--only=plugins", "--plugin", GGML)["accuracy"]
        result["accuracy"] += map(program.as_peer, swept)
    if "c" in arguments.part:
        time_from_c(arguments, result)
    if "python" in arguments.part:
        time_from_python(listing, arguments.peer, result)
    if "attention" in arguments.part:
        threads = {min(row["threads"], result["machine"]["cores"]) for row in listing["rows"]}
        result["attention"] = attention(sorted(threads))
        tools["openblas"] = openblas()
    result["targets"] = targets.judge(result)
    return result


def main() -> int:
    arguments = parse_arguments()
    with torch.inference_mode():
        result = measure(arguments)
    arguments.output.write_text(json.dumps(result).replace("}, {", "},\n{") + "\n")
    targets.print_result(result)
    unsound = [row for row in result["accuracy"] if row["verdict"] not in ("pass", "not-run")]
    for row in unsound:
        print(f"FAILED on its own angles: {row['label']} {row['dtype']}")
    failed, timed = ({row["label"] for row in result[key]} for key in ("failed", "timing"))
    return 1 if unsound or "fused" in failed or failed - timed else 0


if __name__ == "__main__":
    sys.exit(main())
