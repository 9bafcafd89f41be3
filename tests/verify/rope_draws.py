"""Random descriptions, tensors and faults."""

from dataclasses import replace

import numpy as np
from rope_styles import ROUNDOFF, STYLES, Kernel, Rope, narrow

THETAS = [1e4, 1e4, 5e4, 1e5, 1.5e5, 5e5, 1e6, 8e6]


def pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def draw_theta(rng):
    return pick(rng, *THETAS, float(round(10 ** rng.uniform(2, 7))))


def draw_schedule(rng, rope, length):
    pairs = rope.rotary_dim // 2
    kind = pick(rng, "linear", "dynamic", "yarn", "yarn", "llama3", "longrope", "proportional")
    scaled = {"factor": pick(rng, 2, 4, 8, 32), "original_length": pick(rng, 2048, 4096, 8192)}
    lists = [np.sort(rng.uniform(1, top, pairs)).round(4).tolist() for top in (2, 40)]
    extra = {
        "linear": {"factor": scaled["factor"]},
        "dynamic": {**scaled, "sequence_length": length},
        "yarn": {**scaled, "untruncated": rng.random() < 0.3},
        "llama3": {**scaled, "low_freq_factor": 1, "high_freq_factor": 4},
        "longrope": {**scaled, "sequence_length": length},
        "proportional": {"moving_pairs": max(1, pairs // 4)},
    }[kind]
    if kind == "longrope":
        extra |= {"short_factor": tuple(lists[0]), "long_factor": tuple(lists[1])}
    return replace(rope, schedule=kind, **extra)


def draw_axes(rng, rope):
    pairs = rope.rotary_dim // 2
    side = pairs * pick(rng, 4, 5) // 16
    sections = (pairs - 2 * side, side, side)
    if rope.schedule is None and rng.random() < 0.4:
        return replace(rope, axes=tuple(2 * count for count in sections))
    return replace(rope, mrope_section=sections, mrope_interleaved=rng.random() < 0.5)


def draw_positions(rng, axes, batches, tokens):
    start = pick(rng, 0, 0, *(int(10 ** rng.uniform(0, top)) for top in (3, 4, 5, 6)))
    counted = np.zeros((axes, batches, 1, tokens)) + np.arange(tokens)
    kind = pick(rng, "offset", "offset", "offset", "offset", "rows", "padded", "packed", "any")
    if axes > 1 or kind == "any":
        whole = start + rng.integers(-8 * (axes == 1), 200, counted.shape)
        return whole + pick(rng, 0.0, 0.0, 0.0, 0.25)
    per_row = rng.integers(0, 300, (1, batches, 1, 1))
    if kind == "padded":
        return np.maximum(counted - per_row % tokens, 0)
    if kind == "packed":
        return counted % rng.integers(2, 9)
    return start + counted + (per_row if kind == "rows" else 0)


def draw_values(rng, shape):
    x = rng.standard_normal(shape)
    kind = pick(
        rng, *["normal"] * 4, "uniform", "positive", "outliers", "outliers", "scaled", "holes"
    )
    if kind == "uniform":
        return rng.uniform(-1, 1, shape)
    if kind == "positive":
        return rng.uniform(0, 1, shape)
    if kind == "outliers":  # as in real activations: channels with large, steady values
        channels = (shape[1], 1, shape[3])
        return x * np.exp(rng.normal(0, 1, channels)) + 60 * (rng.random(channels) < 0.04)
    if kind == "scaled":
        return x * 10.0 ** pick(rng, -2, -1, 2, 3)
    if kind == "holes":
        x[rng.random(shape) < 0.1] = 0
        x[rng.random(shape) < 0.002] = pick(rng, 0, np.inf, np.nan)
    return x


def draw_case(rng):
    """A sound kernel and its input."""
    head = pick(rng, 16, 32, 40, 64, 64, 72, 80, 96, 128, 128, 128, 192, 256)
    width = pick(rng, head, head, head, head // 2, max(8, head // 8 * 2))
    pairing = pick(rng, *["half", "adjacent"] * 4, "adjacent-to-half")
    rope = Rope(width, pairing, draw_theta(rng), pick(rng, 0, 0, 0, head - width))
    rope = replace(rope, clockwise=rng.random() < 0.05, backward=rng.random() < 0.08)
    shape = pick(rng, 1, 1, 2, 3), pick(rng, 1, 2, 3, 4, 8), pick(rng, 1, 2, 6, 7, 9, 16, 40, 130)
    axes = 3 if width >= 32 and rng.random() < 0.15 else 1
    positions = draw_positions(rng, axes, shape[0], shape[2])
    if rng.random() < 0.45:
        rope = draw_schedule(rng, rope, max(1, positions.max() + 1))
    if axes > 1:
        rope = draw_axes(rng, rope)
    dtype = pick(rng, "f32", "f32", "f16", "f16", "bf16", "bf16", "bf16", "f64")
    kernel = Kernel(rope, pick(rng, *STYLES.values()), dtype, positions)
    return kernel, narrow(draw_values(rng, (*shape, head)), dtype)


# Each fault takes (rng, kernel, x) and gives a faulty kernel, or None where it does not apply.


def pairing(rng, kernel, _):
    others = {"half", "adjacent", "adjacent-to-half"} - {kernel.rope.pairing}
    return kernel.but(pairing=pick(rng, *sorted(others)))


def table_index(rng, kernel, _):
    def by_channel(angle):
        if (kernel.rope.channels()[1][1] - kernel.rope.channels()[1][0])[0] == 1:
            wide = np.concatenate([angle, angle], -1)
            return wide[..., ::2], wide[..., 1::2]
        return tuple(np.split(np.repeat(angle, 2, -1), 2, -1))

    others = lambda a: np.roll(a, -1, -1), lambda a: a[..., ::-1], lambda a: (-a, a)
    return kernel.but(on_angle=pick(rng, by_channel, by_channel, by_channel, *others))


def direction(_, kernel, __):
    return kernel.but(clockwise=not kernel.rope.clockwise)


def theta(rng, kernel, _):
    other = pick(rng, draw_theta(rng), draw_theta(rng), 1e4, kernel.rope.theta**0.5)
    return kernel.but(theta=other) if other != kernel.rope.theta else None


def scaling(rng, kernel, _):
    rope = kernel.rope
    if rope.schedule is None:
        return None if rope.axes else kernel.but(schedule="linear", factor=pick(rng, 2, 4, 0.5))
    choices = [kernel.but(rope=replace(rope.plain(), gain=rope.amplitude()))]
    if rope.schedule in ("linear", "yarn", "llama3"):
        choices.append(kernel.but(factor=rope.factor * pick(rng, 2, 4, 0.75)))
    if rope.schedule in ("yarn", "llama3"):
        choices.append(kernel.but(original_length=rope.original_length * pick(rng, 0.5, 4, 16)))
    if rope.schedule == "yarn":
        choices += [kernel.but(untruncated=not rope.untruncated), kernel.but(beta_fast=8)]
    if rope.schedule == "dynamic":
        choices.append(kernel.but(sequence_length=rope.sequence_length + rng.integers(9000, 40000)))
    if rope.schedule == "longrope":
        choices.append(kernel.but(short_factor=rope.long_factor, long_factor=rope.short_factor))
    return pick(rng, *choices)


def gain(rng, kernel, _):
    sound = kernel.rope.amplitude()
    usual = (1.0, sound**2) if sound != 1 else ()
    return kernel.but(gain=pick(rng, *usual, sound * rng.uniform(1.05, 1.5), sound * 0.125))


def rotary_dim(rng, kernel, x):
    rope, head = kernel.rope, x.shape[-1]
    if rope.axes or rope.mrope_section or rope.schedule in ("longrope", "proportional"):
        return None
    width = pick(rng, head, rope.rotary_dim // 4 * 2, rope.rotary_dim)
    start = pick(rng, 0, 0, head - width)
    same = (start, width) == (rope.rotary_start, rope.rotary_dim)
    return None if same else kernel.but(rotary_dim=width, rotary_start=start)


def offset(rng, kernel, _):
    shift = pick(rng, 1, -1, -kernel.positions.flat[0], rng.integers(2, 5000))
    return kernel.but(positions=kernel.positions + shift) if shift else None


def positions(rng, kernel, x):
    given = kernel.positions
    moved = given + rng.integers(0, 40, given.shape[1:]) * (rng.random(given.shape[1:]) < 0.5)
    clamped = np.minimum(given, np.floor(np.median(given)))
    other = pick(rng, given[:, :1] + 0 * given, np.arange(x.shape[2]) + 0 * given, moved, clamped)
    return kernel.but(positions=other) if np.ptp(other - given) > 0 else None


def layout(rng, kernel, x):
    _, heads, tokens, _ = x.shape
    if heads == 1 or heads > tokens:
        return None
    by_head = np.arange(heads)[:, None] + 0 * np.arange(tokens)
    flat = np.arange(heads * tokens).reshape(heads, tokens) // heads
    return kernel.but(positions=kernel.positions[:, :, 0][:, :, pick(rng, by_head, flat)])


def axes(rng, kernel, _):
    rope = kernel.rope
    if len(kernel.positions) == 1:
        return None
    choices = [kernel.but(positions=kernel.positions[order]) for order in ([0, 0, 0], [0, 2, 1])]
    choices.append(kernel.but(positions=kernel.positions[[1, 2, 0]]))
    if rope.mrope_section:
        choices.append(kernel.but(mrope_interleaved=not rope.mrope_interleaved))
        choices.append(kernel.but(mrope_section=rope.mrope_section[::-1]))
    return pick(rng, *choices)


def tf32(values):
    bits = np.asarray(values, np.float32).view(np.uint32)
    return ((bits + np.uint32(0x1000)) & np.uint32(0xFFFFE000)).view(np.float32).astype(float)


def precision(rng, kernel, _):
    dtype = pick(rng, "bf16", "f16") if abs(kernel.positions).max() < 6e4 else "bf16"

    def rounded(values):
        return narrow(values, dtype)

    choices = [
        kernel.but(positions=rounded(kernel.positions)),
        kernel.but(on_frequency=rounded),
        kernel.but(on_angle=rounded),
        kernel.but(positions=rounded(kernel.positions), on_frequency=rounded, on_angle=rounded),
        kernel.but(positions=tf32(kernel.positions), on_frequency=tf32),
    ]
    if ROUNDOFF[kernel.dtype] < ROUNDOFF["f16"]:
        choices += [kernel.but(on_table=rounded), kernel.but(on_output=lambda y, _: rounded(y))]
    return pick(rng, *choices)


def region(rng, kernel, x):
    """The last of one axis, or the tail of the slice."""
    mask = np.zeros(x.shape, bool)
    axis = pick(rng, 3, 3, *[axis for axis in range(3) if x.shape[axis] > 1])
    if axis == 3:
        mask[..., kernel.rope.channels()[1][:, -pick(rng, 1, 2, 3) :]] = True
    else:
        np.moveaxis(mask, axis, 0)[pick(rng, 1, -1) :] = True
    return mask


def unrotated(rng, kernel, x):
    mask = region(rng, kernel, x)
    copying = kernel.but(on_output=lambda y, x: np.where(mask, x, y))
    return pick(rng, copying, copying, kernel.but(on_frequency=np.zeros_like))


def unwritten(rng, kernel, x):
    mask, blank = region(rng, kernel, x), pick(rng, 0, np.nan)
    return kernel.but(on_output=lambda y, _: np.where(mask, blank, y))


def aliasing(rng, kernel, _):
    return kernel.but(overwrites=pick(rng, 0, 0, 1))


def input_mismatch(rng, kernel, x):
    weight = 1 + pick(rng, 0.1, 0.5) * rng.standard_normal(x.shape[-1])
    finite = np.where(np.isfinite(x), x, 0)
    normed = weight * x / np.sqrt(np.mean(finite**2, -1, keepdims=True))
    other = narrow(pick(rng, normed, normed, rng.standard_normal(x.shape)), kernel.dtype)
    return kernel.but(on_input=lambda _: other)


FAULTS = [pairing, table_index, direction, theta, scaling, gain, rotary_dim, offset, positions]
FAULTS += [layout, axes, precision, unrotated, unwritten, aliasing, input_mismatch]


def name_of(fault):
    return fault.__name__.replace("_", "-")


def draw_faults(rng, kernel, x, count):
    """The faulty kernel, and the faults' names."""
    names = []
    for fault in rng.permutation(FAULTS[: -1 if count > 1 else None]):
        faulty = fault(rng, kernel, x) if len(names) < count else None
        if faulty:
            kernel = faulty
            names.append(name_of(fault))
    return kernel, names
