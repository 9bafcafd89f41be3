"""RoPE in NumPy, rounded as real kernels round it. It shares nothing with the program."""

from dataclasses import dataclass, field, replace

import ml_dtypes
import numpy as np

F32, F64 = np.float32, np.float64
DTYPES = {"f64": F64, "f32": F32, "f16": np.float16, "bf16": ml_dtypes.bfloat16}
ROUNDOFF = {"f64": 2.0**-53, "f32": 2.0**-24, "f16": 2.0**-11, "bf16": 2.0**-8}
LEAST_NORMAL = {"f64": 2.0**-126, "f32": 2.0**-126, "f16": 2.0**-14, "bf16": 2.0**-126}


def narrow(values, dtype):
    """Rounds to the dtype, and gives float64 back."""
    with np.errstate(over="ignore", invalid="ignore"):
        return np.asarray(values).astype(DTYPES[dtype]).astype(F64)


@dataclass(frozen=True)
class Rope:
    """A description. The fields that are set are the program's options of the same names."""

    rotary_dim: int
    pairing: str = "half"
    theta: float = 1e4
    rotary_start: int = 0
    schedule: str | None = None
    factor: float | None = None
    original_length: float | None = None
    sequence_length: float | None = None
    untruncated: bool = False
    beta_fast: float | None = None
    low_freq_factor: float | None = None
    high_freq_factor: float | None = None
    short_factor: tuple | None = None
    long_factor: tuple | None = None
    moving_pairs: int | None = None
    gain: float | None = None
    axes: tuple | None = None
    mrope_section: tuple | None = None
    mrope_interleaved: bool = False
    clockwise: bool = False
    backward: bool = False

    def options(self):
        words = []
        for key, value in vars(self).items():
            name = "--" + key.replace("_", "-")
            if value is True:
                words.append(name)
            elif isinstance(value, tuple):
                words += [name, ",".join(map(str, value))]
            elif value is not None and value is not False:
                words += [name, str(value)]
        return words

    def plain(self):
        kept = ("rotary_dim", "pairing", "theta", "rotary_start", "axes", "mrope_section")
        kept += ("mrope_interleaved", "clockwise", "backward")
        return Rope(**{key: getattr(self, key) for key in kept})

    def amplitude(self):
        if self.gain is not None:
            return self.gain
        if self.schedule == "yarn":
            return 1 + 0.1 * np.log(max(self.factor, 1))
        if self.schedule == "longrope":
            return np.sqrt(1 + np.log(self.factor) / np.log(self.original_length))
        return 1.0

    def axis_of_pairs(self):
        pair = np.arange(self.rotary_dim // 2)
        if self.mrope_interleaved:
            return np.where(pair < 3 * np.array(self.mrope_section)[pair % 3], pair % 3, 0)
        sizes = self.mrope_section or [width // 2 for width in self.axes or [self.rotary_dim]]
        return np.repeat(np.arange(len(sizes)), sizes)

    def rungs(self):
        """Each pair's index on its ladder, and that ladder's width."""
        widths = self.axes or [self.rotary_dim]
        index = np.concatenate([np.arange(width // 2) for width in widths])
        return index, np.repeat(widths, [width // 2 for width in widths])

    def channels(self):
        """The two channels that each pair reads, and the two that it writes."""
        pair = np.arange(self.rotary_dim // 2)
        adjacent = self.rotary_start + np.array([2 * pair, 2 * pair + 1])
        half = self.rotary_start + np.array([pair, pair + len(pair)])
        read = half if self.pairing == "half" else adjacent
        written = adjacent if self.pairing == "adjacent" else half
        return (written, read) if self.backward else (read, written)


def base(rope, real):
    if rope.schedule != "dynamic" or rope.sequence_length <= rope.original_length:
        return real(rope.theta)
    factor = real(rope.factor)
    growth = factor * real(rope.sequence_length) / real(rope.original_length) - (factor - real(1))
    return real(rope.theta) * growth ** real(rope.rotary_dim / (rope.rotary_dim - 2))


def yarn_share(rope, real):
    def pair_making(turns):
        period = rope.original_length / (2 * np.pi * turns)
        return rope.rotary_dim * np.log(period) / (2 * np.log(rope.theta))

    low, high = pair_making(rope.beta_fast or 32), pair_making(1)
    if not rope.untruncated:
        low, high = np.floor(low), np.ceil(high)
    low, high = max(low, 0), min(high, rope.rotary_dim - 1)
    pair = np.arange(rope.rotary_dim // 2, dtype=real)
    return np.clip((pair - real(low)) / real(high - low or 0.001), 0, 1)


def bend(rope, plain):
    """The schedule, in the arithmetic of `plain`."""
    real = plain.dtype.type
    if rope.schedule == "linear":
        return plain / real(rope.factor)
    if rope.schedule == "longrope":
        is_long = rope.sequence_length > rope.original_length
        return plain / np.array(rope.long_factor if is_long else rope.short_factor, real)
    if rope.schedule == "proportional":
        return np.where(np.arange(len(plain)) < rope.moving_pairs, plain, real(0))
    if rope.schedule == "yarn":
        keep = 1 - yarn_share(rope, real)
    elif rope.schedule == "llama3":
        turns = real(rope.original_length) / (real(2 * np.pi) / plain)
        width = real(rope.high_freq_factor - rope.low_freq_factor)
        keep = np.clip((turns - real(rope.low_freq_factor)) / width, 0, 1)
    else:
        return plain
    return plain / real(rope.factor) * (1 - keep) + plain * keep


def ladder(rope, recipe):
    index, width = rope.rungs()
    if recipe == "f64":
        return base(rope, F64) ** (-2 * index / width)
    theta, exponent = base(rope, F32), F32(2 * index) / F32(width)
    if recipe == "exp":
        return np.exp(F32(index) * F32(-2 * np.log(F64(theta)) / width))
    if recipe == "ratio power":
        return F32(F64(ratio(rope)) ** index)
    if recipe == "fast":
        return np.exp2(-exponent * np.log2(theta))
    return F32(1) / theta**exponent


def ratio(rope):
    return F32(F64(base(rope, F32)) ** F64(F32(-2) / F32(rope.rungs()[1])))


def frequencies(rope, recipe="f64"):
    return bend(rope, ladder(rope, recipe))


def recurrence(rope, position):
    """ggml's: start from the position, and multiply by one ratio for each pair."""
    index, step, plain = rope.rungs()[0], ratio(rope), ladder(rope, "power")
    angle = F32(position)
    for count in range(1, index.max() + 1):
        angle = np.where(index >= count, angle * step, angle)
    with np.errstate(divide="ignore"):
        return angle / np.minimum(plain / bend(rope, plain), F32(1e30))


@dataclass(frozen=True)
class Style:
    """Where an implementation rounds. "T" is the tensor's dtype."""

    recipe: str = "power"
    table: str = "f32"
    arithmetic: str = "f32"
    fused: int | None = None  # which product is not rounded
    widens: bool = False
    flushes: bool = False


STYLES = {
    "transformers llama": Style(table="T", arithmetic="T"),
    "transformers cohere, vLLM, flash-attention": Style(table="T"),
    "transformers llama4, FLUX": Style(),
    "ggml CPU": Style("recurrence"),
    "ggml CPU with FMA": Style("recurrence", fused=0),
    "ggml CUDA": Style("ratio power", flushes=True),
    "ONNX reference": Style("f64", "T", "T"),
    "ONNX Runtime AVX2": Style("f64", "T", fused=0),
    "NEON f16": Style("f64", "T", "T", fused=0, flushes=True),
    "XNNPACK f32": Style("f64", fused=1),
    "OpenVINO, FlashInfer cached": Style(fused=0),
    "FlashInfer on the fly": Style("fast", flushes=True),
    "split": Style("exp"),
    "matrix": Style("f64"),
    "broadcast": Style(widens=True),
}
EXACT = Style("f64", "f64", "f64")


def unchanged(value, *_):
    return value


@dataclass(frozen=True)
class Kernel:
    """An implementation. Faults are made by replacing its description or one of its steps."""

    rope: Rope
    style: Style
    dtype: str
    positions: np.ndarray = field(repr=False)  # [axis, batch, head or 1, token]
    on_frequency: object = unchanged
    on_angle: object = unchanged  # [batch, head, token, pair] -> the same, or one for each side
    on_table: object = unchanged
    on_input: object = unchanged
    on_output: object = unchanged  # takes the input too
    store: object = None
    overwrites: int | None = None

    def but(self, **changes):
        ours = {key: changes.pop(key) for key in list(changes) if hasattr(self, key)}
        return replace(self, **{"rope": replace(self.rope, **changes), **ours})

    def angles(self):
        position = np.moveaxis(self.positions[self.rope.axis_of_pairs()], 0, -1)
        if self.style.recipe == "recurrence" and self.on_frequency is unchanged:
            return recurrence(self.rope, position)
        frequency = frequencies(self.rope, self.style.recipe)
        real = frequency.dtype.type
        return position.astype(real) * self.on_frequency(frequency).astype(real)

    def rounding(self, kind):
        dtype = {"T": "f32" if self.dtype == "f64" else self.dtype}.get(kind, kind)

        def rounded(values):
            values = narrow(values, dtype)
            tiny = self.style.flushes & (abs(values) < LEAST_NORMAL[dtype])
            return np.where(tiny, 0, values)

        return rounded

    def tables(self, angle):
        real, angle = angle.dtype.type, F64(angle)
        if self.style.recipe == "fast" and ROUNDOFF[self.dtype] > ROUNDOFF["f32"]:
            angle = 2 * np.pi * F64(F32(angle) * F32(0.5 / np.pi)) + 2.0**-21.4
        turn = -1 if self.rope.clockwise != self.rope.backward else 1
        gain, stored = real(self.rope.amplitude()), self.rounding(self.style.table)
        waves = np.cos(angle), turn * np.sin(angle)
        return [stored(self.on_table(wave.astype(real) * gain)) for wave in waves]

    def combine(self, first, second):
        step = self.rounding(self.style.arithmetic)
        parts = [p if k == self.style.fused else step(p) for k, p in enumerate((first, second))]
        return sum(parts) if self.store else step(sum(parts))

    def __call__(self, x):
        """x is [batch, head, token, channel], and the result is float64."""
        given = self.on_input(x)
        read, written = self.rope.channels()
        a, b = (self.rounding("T" if self.style != EXACT else "f64")(given[..., c]) for c in read)
        with np.errstate(invalid="ignore", over="ignore"):
            angles = self.on_angle(self.angles())
            angles = angles if isinstance(angles, tuple) else (angles, angles)
            (cos1, sin1), (cos2, sin2) = map(self.tables, angles)
            first, second = self.combine(a * cos1, -b * sin1), self.combine(a * sin2, b * cos2)
            if self.overwrites == 0:
                second = self.combine(first * sin2, b * cos2)
            if self.overwrites == 1:
                first = self.combine(a * cos1, -second * sin1)
        y = given.copy()
        store = self.store or self.rounding(self.output_dtype())
        y[..., written[0]], y[..., written[1]] = store(first), store(second)
        return narrow(self.on_output(y, x), self.output_dtype())

    def output_dtype(self):
        if self.style == EXACT:
            return "f64"
        return "f32" if self.style.widens and self.dtype != "f64" else self.dtype

    def envelope(self, x):
        """A rough per-element bound on sound implementations, independent of the derived one."""
        read, written = self.rope.channels()
        position = np.moveaxis(self.positions[self.rope.axis_of_pairs()], 0, -1)
        pair = np.arange(self.rope.rotary_dim // 2)
        drift = (8 + 2 * pair) * ROUNDOFF["f32"] * abs(position * ladder(self.rope.plain(), "f64"))
        length = self.rope.amplitude() * np.hypot(x[..., read[0]], x[..., read[1]])
        rounding = 6 * max(ROUNDOFF[self.dtype], ROUNDOFF["f32"])
        bound = np.full(x.shape, 4 * LEAST_NORMAL[self.dtype])
        for side in written:
            bound[..., side] += (drift + rounding) * length
        return bound


def verify_arguments(folder, kernel, x, y, layout="bhtd", dumped=None):
    """Saves the tensors, and gives the arguments that name them and place their tokens."""
    order = ["bhtd".index(letter) for letter in layout]
    for name, values, dtype in ("x", x, kernel.dtype), ("y", y, kernel.output_dtype()):
        with np.errstate(over="ignore", invalid="ignore"):
            saved = values.transpose(order).astype(DTYPES[dumped or dtype], order="C")
        np.save(folder / f"{name}.npy", saved)
    positions = kernel.positions[:, :, 0]
    offset = positions.flat[0]
    if (positions == offset + np.arange(x.shape[2])).all() and offset == int(offset):
        placed = ["--offset", int(offset)]
    else:
        np.save(folder / "p.npy", positions if len(positions) > 1 else positions[0])
        placed = ["--positions", "p.npy"]
    return ["x.npy", "y.npy", "--layout", layout, *placed]
