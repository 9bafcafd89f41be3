"""Seeded draws of descriptions, shapes, dtypes and positions. ROPELAB_DRAWS sets how many."""

import json
import os
import subprocess
from collections import Counter
from dataclasses import fields
from itertools import product

import numpy as np
from rope_draws import draw_case, draw_faults, pick
from rope_styles import EXACT, ROUNDOFF, Rope, verify_arguments

DRAWS = int(os.environ.get("ROPELAB_DRAWS", "200"))


def verify(cli, rng, kernel, x, y):
    layout = pick(rng, "bhtd", "bthd", "tbhd")
    arguments = verify_arguments(cli.folder, kernel, x, y, layout) + kernel.rope.options()
    command = [cli.path, "verify", *map(str, arguments), "--json"]
    done = subprocess.run(command, cwd=cli.folder, capture_output=True, text=True)
    assert done.returncode in (0, 1, 3), done.stderr
    return json.loads(done.stdout)


def envelopes_apart(kernel, x, y):
    """How far the worst element is from the kernel's exact result."""
    truth = kernel.but(style=EXACT)(x)
    with np.errstate(invalid="ignore"):
        distance = np.where(np.isnan(y), np.inf, abs(y - truth)) / kernel.envelope(x)
    return np.where(np.isfinite(truth) & ~np.isnan(distance), distance, 0).max()


def found_kernel(kernel, found, described_offset):
    """The kernel that the answer's parameters describe."""
    given = {f.name: found[f.name] for f in fields(Rope) if f.name in found}
    given = {key: tuple(v) if isinstance(v, list) else v for key, v in given.items()}
    rope = Rope(**given, backward=kernel.rope.backward)
    if "positions" in found:
        return kernel.but(rope=rope, positions=np.array(found["positions"], float)[:, :, None])
    return kernel.but(rope=rope, positions=kernel.positions + found["offset"] - described_offset)


def yields_the_same(kernel, x, y, answer):
    """Checks a name other than the injected one against the tensor, without the program."""
    if answer["faults"] == ["unrotated"]:
        copied = y == x
        still = kernel.but(positions=0 * kernel.positions)
        rest = np.where(copied, kernel.but(style=EXACT)(x), y)
        return min(envelopes_apart(kernel, x, rest), envelopes_apart(still, x, y)) <= 2
    if answer["faults"] == ["axes"]:
        orders = product(range(len(kernel.positions)), repeat=len(kernel.positions))
        moved = (kernel.but(positions=kernel.positions[list(order)]) for order in orders)
        return min(envelopes_apart(other, x, y) for other in moved) <= 2
    if answer["faults"] == ["gain"] and "options" not in answer:  # on the whole head
        wide = kernel.but(gain=1.0, on_input=lambda x: x * answer["found"]["gain"], style=EXACT)
        return np.allclose(y, wide(x), 8 * max(ROUNDOFF[kernel.dtype], 2**-24), equal_nan=True)
    if not answer["found"] or "frequencies" in answer["found"]:
        return False
    named = found_kernel(kernel, answer["found"], answer["description"].get("offset", 0))
    return envelopes_apart(named, x, y) <= 2


def test_sound_implementations_are_never_failed(cli):
    verdicts = Counter()
    for seed in range(DRAWS):
        rng = np.random.default_rng(seed)
        kernel, x = draw_case(rng)
        answer = verify(cli, rng, kernel, x, kernel(x))
        assert answer["verdict"] != "fail", (seed, kernel, answer["findings"])
        verdicts[answer["verdict"]] += 1
    print(dict(verdicts))
    assert verdicts["pass"] > 0.8 * DRAWS


def diagnosed_draws(cli, draws, count):
    """Draws with `count` faults that move an element past twice the envelope. Each must fail."""
    for seed in range(draws):
        rng = np.random.default_rng(seed)
        kernel, x = draw_case(rng)
        faulty, names = draw_faults(rng, kernel, x, count)
        y = faulty(x)
        if envelopes_apart(kernel, x, y) > 2:
            answer = verify(cli, rng, kernel, x, y)
            assert answer["verdict"] == "fail", (seed, names, kernel)
            yield seed, names, (kernel, x, y), answer


def test_injected_faults_are_caught_and_named(cli):
    outcomes, misnamed = Counter(), []
    for seed, names, case, answer in diagnosed_draws(cli, DRAWS, 1):
        if answer["faults"] in (names, ["unexplained"]):
            outcomes["named" if answer["faults"] == names else "unexplained"] += 1
        elif yields_the_same(*case, answer):
            outcomes["same tensor"] += 1
        else:
            misnamed.append((seed, names, answer["faults"]))
    print(dict(outcomes))
    assert not misnamed
    assert outcomes["unexplained"] <= 0.05 * outcomes.total()


def test_two_faults_at_once_are_mostly_named(cli):
    outcomes = Counter()
    for _, names, _, answer in diagnosed_draws(cli, DRAWS // 4, 2):
        named = set(answer["faults"])
        # One fault often hides the other, as zero frequencies hide any.
        kind = "both" if named == set(names) else "one" if named < set(names) else "other"
        outcomes["unexplained" if named == {"unexplained"} else kind] += 1
    print(dict(outcomes))
    assert outcomes["both"] > 0.55 * outcomes.total()
    assert outcomes["both"] + outcomes["one"] > 0.8 * outcomes.total()
