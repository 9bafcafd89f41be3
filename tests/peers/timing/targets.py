"""The targets against peers, and the text of a result."""

import math
import statistics
from collections import defaultdict
from dataclasses import dataclass

from .clock import rounded
from .program import Json

ONE_TOKEN = "decode/"


@dataclass
class Duel:
    """A cell, against the peer that does best against fused in its own language."""

    name: str
    dtype: str
    peer: Json
    ours: Json
    over_memcpy: float  # from C, with angles computed in the call

    @property
    def speed_up(self) -> float:
        return float(self.peer["seconds"] / self.ours["seconds"])


def by_cell(rows: list[Json]) -> dict[str, list[Json]]:
    cells = defaultdict(list)
    for row in rows:
        if "seconds" in row:
            cells[f"{row['cell']} {row['dtype']} threads={row['threads']}"].append(row)
    return cells


def fused(rows: list[Json], language: str, recipe: str) -> Json | None:
    wanted = ("fused", language, recipe)
    return next((r for r in rows if (r["label"], r["language"], r.get("recipe")) == wanted), None)


def duels(timing: list[Json]) -> list[Duel]:
    found = []
    for name, rows in by_cell(timing).items():
        from_c = fused(rows, "c", "exact")
        over_memcpy = from_c["seconds"] / from_c["memcpy_seconds"] if from_c else math.inf
        candidates = [
            Duel(name, peer["dtype"], peer, ours, over_memcpy)
            for peer in rows
            if peer.get("peer")
            and (ours := fused(rows, peer["language"], peer.get("recipe", "exact")))
        ]
        found += sorted(candidates, key=lambda duel: duel.speed_up)[:1]
    return found


def every_cell(
    measure: str, figures: dict[str, float], limit: float, *, most: bool = False
) -> list[Json]:
    if not figures:
        return []
    worst = (max if most else min)(figures, key=figures.__getitem__)
    missed = sum(value > limit if most else value < limit for value in figures.values())
    goal = f"at {'most' if most else 'least'} {limit:g}"
    verdict = {"cells": len(figures), "missed": missed, "met": missed == 0}
    return [
        {
            "measure": measure,
            "goal": goal,
            "value": rounded(figures[worst]),
            "worst": worst,
            **verdict,
        }
    ]


def mean(scope: str, cells: list[Duel], limit: float) -> list[Json]:
    if not cells:
        return []
    value = statistics.geometric_mean(duel.speed_up for duel in cells)
    measure = f"speed-up over each cell's fastest peer, geometric mean, {scope}"
    verdict = {"cells": len(cells), "met": value >= limit}
    return [{"measure": measure, "goal": f"at least {limit:g}", "value": rounded(value), **verdict}]


def one_token(timing: list[Json]) -> list[Json]:
    speed_ups, overheads = {}, {}
    for name, rows in by_cell(timing).items():
        if not name.startswith(ONE_TOKEN) or not (from_c := fused(rows, "c", "exact")):
            continue
        if peers := [row["seconds"] for row in rows if row.get("peer") and row["language"] == "c"]:
            speed_ups[name] = min(peers) / from_c["seconds"]
        if from_python := fused(rows, "python", "exact"):
            overheads[name] = 1e6 * (from_python["seconds"] - from_c["seconds"])
    return [
        *every_cell("speed-up on one token of 32 + 8 heads, both from C", speed_ups, 5),
        *every_cell("microseconds that Python adds to that call", overheads, 3, most=True),
    ]


def judge(result: Json) -> list[Json]:
    cells = duels(result["timing"])
    dtypes = dict.fromkeys(duel.dtype for duel in cells)
    above_memcpy = {duel.name: duel.speed_up for duel in cells if duel.over_memcpy > 1.05}
    pairs = by_cell(result["attention"])
    attention = {
        name: theirs["seconds"] / ours["seconds"] for name, (ours, theirs) in pairs.items()
    }
    return [
        *(
            row
            for dtype in dtypes
            for row in mean(dtype, [d for d in cells if d.dtype == dtype], 2)
        ),
        *mean("all dtypes", cells if len(dtypes) == 3 else [], 4),
        *every_cell("speed-up in each cell not within 1.05 of memcpy's time", above_memcpy, 0.95),
        *one_token(result["timing"]),
        *every_cell("speed-up of attention over PyTorch's", attention, 1),
    ]


def print_result(result: Json) -> None:
    """Every cell, the worst last so that losses stand beside the targets."""
    print(f"{'cell':48} {'fastest peer':25} {'peer us':>10} {'fused us':>10} speed-up x memcpy")
    for d in sorted(duels(result["timing"]), key=lambda duel: -duel.speed_up):
        times = f"{d.peer['seconds'] * 1e6:10.2f} {d.ours['seconds'] * 1e6:10.2f}"
        loss = "  LOSS" * (d.speed_up < 1)
        print(
            f"{d.name:48} {d.peer['label']:25} {times} {d.speed_up:8.2f} {d.over_memcpy:8.2f}{loss}"
        )
    for name, (ours, theirs) in by_cell(result["attention"]).items():
        ours_ms, theirs_ms = ours["seconds"] * 1e3, theirs["seconds"] * 1e3
        print(f"{name}: {ours_ms:.2f} ms, and {theirs_ms:.2f} ms in PyTorch")
    print("\n" + ", ".join(f"{name} {version}" for name, version in result["tools"].items()))
    for row in result["failed"]:
        print(f"Wrong, and not timed: {row['label']} {row['cell']} {row['dtype']}: {row['reason']}")
    for row in result["timing"]:
        if "reason" in row:
            print(f"Not run: {row['label']} {row['cell']} {row['dtype']}: {row['reason']}")
    for t in result["targets"]:
        print(f"{'met' if t['met'] else 'MISSED':7} {t['measure']}: {t['goal']}")
        if "worst" in t:
            met = t["cells"] - t["missed"]
            print(
                f"{'':7} met in {met} of {t['cells']} cells; worst {t['value']:.2f}, {t['worst']}"
            )
        else:
            print(f"{'':7} {t['value']:.2f} over {t['cells']} cells")
