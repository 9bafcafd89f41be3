"""One cell from Python: every contender is verified, and those that pass are timed in turn."""

import copy
import functools
import math
from typing import Any

import ropelab
import torch
from torch import Tensor

from . import clock, torch_peers
from .onnx_peer import onnx_runtime
from .openvino_peer import openvino
from .ours import fused
from .program import Json
from .work import Contender, Entry, NotRun, Work

PEERS: dict[str, Contender] = {
    **torch_peers.PEERS,
    "onnxruntime": onnx_runtime,
    "openvino": openvino,
}
VERIFIED_TOKENS = 64


def verified(work: Work, entry: Entry, tokens: int = VERIFIED_TOKENS) -> list[Any]:
    """Makes the call, and verifies about so many tokens of q and of k, evenly spread."""
    step = math.ceil(work.tokens / tokens)
    chosen = slice((work.tokens - 1) % step, None, step)

    def part(x: Tensor) -> Tensor:
        return x[:, chosen] if work.layout == "bthd" else x[:, :, chosen]

    if work.in_place:
        work.refill()
    before = [part(x).clone() for x in work.inputs]
    for y in work.spare:
        part(y).fill_(math.nan)  # over the last contender's right answer
    returned = entry.run()
    positions = work.positions[..., chosen]
    return [
        ropelab.verify(x, part(y.view(like.shape)), positions=positions, **work.spec)
        for x, y, like in zip(before, entry.outputs or returned, work.inputs, strict=True)
    ]


def admitted(work: Work, contender: Contender, *, peer: bool) -> tuple[Entry | None, list[Any]]:
    """A peer that goes wrong when its output is its input gets an output of its own."""
    entry = contender(work)
    reports = verified(work, entry) if entry else []
    if peer and work.in_place and not all(reports):
        work.refill()
        apart = copy.copy(work)
        apart.in_place = False
        return admitted(apart, contender, peer=peer)
    return entry, reports


def identity(label: str, recipe: str, entry: Entry, best_isa: str) -> Json:
    if label == "fused":
        return {"label": label, "form": label, "isa": best_isa, "recipe": recipe}
    return {
        "label": label,
        **({"isa": entry.isa} if entry.isa else {}),
        "recipe": recipe,
        "peer": True,
    }


def contest(row: Json, shape: Json, peers: list[str], result: Json) -> None:
    """Adds to the result's `timing`, and to `failed` for any contender that verify rejects."""
    torch.set_num_threads(row["threads"])
    work = Work(row, shape)
    contenders: dict[tuple[str, str], Contender] = {
        ("fused", "tables"): functools.partial(fused, prepared=True),
        ("fused", "exact"): functools.partial(fused, prepared=False),
        **{(name, "tables"): PEERS[name] for name in peers},
    }
    common = {key: row[key] for key in ("dtype", "cell", "threads")} | {"language": "python"}
    rows, runs = {}, {}
    for key, contender in contenders.items():
        try:
            entry, reports = admitted(work, contender, peer=key[0] != "fused")
        except NotRun as cause:
            result["timing"].append(
                {"label": key[0], **common, "verdict": "not-run", "reason": str(cause)}
            )
            continue
        if not entry:
            continue
        rows[key] = identity(*key, entry, row["isa"]) | common
        if rejected := [report for report in reports if not report]:
            faults = ", ".join(rejected[0].faults) or rejected[0].verdict
            result["failed"].append({**rows[key], "reason": f"verify says {faults}"})
        else:
            rows[key]["grade"] = max(report.grade for report in reports)  # standard, if either is
            runs[key] = entry.run
    samples = clock.interleave(
        runs,
        rivals=[key for key in runs if key[0] != "fused"],
        threads=work.threads,
        reset=work.refill if work.in_place else None,
    )
    for key, times in samples.items():
        result["timing"].append({**rows[key], "bytes": work.bytes, **clock.summary(times)})
