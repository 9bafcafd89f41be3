"""Made-up result files, shaped like real ones."""

import json
import random
import statistics

FORMS = ["fused", "matrix", "split", "stacked", "broadcast"]
HOSTILE = [
    'it\'s "quoted"',
    "`touch ran` $(touch ran)",
    "<b>&amp;</b>",
    "100%_a^b %s%n",
    "@macro \\n {x} #1",
    "two\nlines",
    "=1+1",
    "[x] | *y* ~ --",
    "größe, µ; \\",
]


def result(command, cpu="AMD EPYC 9R45 96-Core Processor", isas=("scalar", "avx2"), **sections):
    machine = {"cpu": cpu, "isas": list(isas), "cache_bytes": [48 << 10, 1 << 20, 32 << 20]}
    envelope = {"format": "ropelab-result", "version": 1, "command": command}
    return envelope | {"compiler": "GNU 12.2.0", "machine": machine} | sections


def accuracy(label="mine", **changes):
    row = {"label": label, "dtype": "f32", "verdict": "pass", "grade": "exact"}
    row |= {"input_hash": "01", "output_hash": "02", "error": [1e-7] * 10, "bound": [2.4e-7] * 10}
    return row | changes


def timing(label="mine", cost=2.0, noise=0.01, seed=0, size=1 << 20, count=15, **changes):
    """A kernel that takes `cost` times as long as memcpy."""
    draw = random.Random(seed)
    memcpy = [size / 4e10 * draw.lognormvariate(0, noise) for _ in range(count)]
    samples = [size / 4e10 * cost * draw.lognormvariate(0, noise) for _ in range(count)]
    row = {"label": label, "dtype": "f32", "cell": "prefill", "threads": 1, "language": "c"}
    row |= {"bytes": size, "seconds": statistics.median(samples), "spread": 1.35 * noise}
    row |= {"samples": samples, "memcpy_seconds": statistics.median(memcpy)}
    return row | {"memcpy_samples": memcpy} | changes


def everything(labels, **envelope):
    """One file that feeds every figure and table. The first label is the fastest."""
    timings = [
        timing(label, 1.0 + index, size=4096 << 3 * step, cell=f"tokens-{step}", sweep="tokens")
        for index, label in enumerate(labels)
        for step in range(6)
    ]
    pairs = [(a, b) for index, a in enumerate(labels) for b in labels[:index]]
    return result(
        "check",
        accuracy=[
            accuracy(label, recipe="exact", error=[1e-7 * (1 + index * 4**b) for b in range(10)])
            for index, label in enumerate(labels)
        ],
        timing=timings,
        equivalence=[
            {"group": labels[0], "a": a, "b": b, "differing": n % 2, "distance": n % 2 * 3e-4}
            for n, (a, b) in enumerate(pairs)
        ],
        drift=[
            {"label": label, "dtype": "f32", "shift": 16**step, "error": 1e-7 * (1 + index) ** step}
            for index, label in enumerate(labels)
            for step in range(6)
        ],
        proofs=[
            {"claim": label, "status": "proved", "goals": 12, "proved": 12} for label in labels
        ],
        proved_bounds=[{"label": labels[0], "dtype": "f32", "bound": 2.5e-7}],
        **envelope,
    )


def save(folder, name, content):
    (folder / name).write_text(json.dumps(content))
    return name
