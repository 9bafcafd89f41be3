"""RoPE as it is written in PyTorch, eager and compiled, with its tables ready.

A formula takes q and k (or q alone) in a list, and returns them rotated.
"""

import functools
from collections.abc import Callable, Sequence
from types import FunctionType

import torch
from torch import Tensor
from transformers.models.llama.modeling_llama import apply_rotary_pos_emb

from .work import Contender, Entry, Work, one_batch

Formula = Callable[..., list[Tensor]]
Prepared = tuple[Formula, Sequence[object]]  # and its tables
Setup = Callable[[Work], Prepared | None]  # None for a pairing that the source does not have

ISA = torch.backends.cpu.get_cpu_capability().lower()


def matrix(xs: list[Tensor], matrices: Tensor) -> list[Tensor]:
    """A 2x2 matrix times each pair, as a sum of its scaled columns."""
    pairs = [x.float().unflatten(-1, (-1, 1, 2)) for x in xs]
    sums = [matrices[..., 0] * pair[..., 0] + matrices[..., 1] * pair[..., 1] for pair in pairs]
    return [y.flatten(-2).to(xs[0].dtype) for y in sums]


def split_adjacent(xs: list[Tensor], cos: Tensor, sin: Tensor) -> list[Tensor]:
    """Real and imaginary parts apart, each narrowed before they are joined."""
    parts = [x.float().unflatten(-1, (-1, 2)).unbind(-1) for x in xs]
    turned = [(a * cos - b * sin, a * sin + b * cos) for a, b in parts]
    return [torch.stack([part.to(xs[0].dtype) for part in y], -1).flatten(-2) for y in turned]


def split_half(xs: list[Tensor], cos: Tensor, sin: Tensor) -> list[Tensor]:
    parts = [x.float().unflatten(-1, (2, -1)).unbind(-2) for x in xs]
    turned = [(a * cos - b * sin, a * sin + b * cos) for a, b in parts]
    return [torch.cat([part.to(xs[0].dtype) for part in y], -1) for y in turned]


def broadcast(xs: list[Tensor], cos: Tensor, sin: Tensor) -> list[Tensor]:
    """The parts are joined in float32, and then narrowed."""
    parts = [x.float().unflatten(-1, (-1, 2)).unbind(-1) for x in xs]
    turned = [torch.stack((cos * a - sin * b, sin * a + cos * b), -1) for a, b in parts]
    return [y.flatten(-2).to(xs[0].dtype) for y in turned]


def stacked(xs: list[Tensor], cos: Tensor, sin: Tensor, head_axis: int) -> list[Tensor]:
    """transformers' own function. It always takes two tensors, so a lone one goes with nothing."""
    k = xs[1] if len(xs) > 1 else xs[0].narrow(head_axis, 0, 0)
    return list(apply_rotary_pos_emb(xs[0], k, cos, sin, head_axis)[: len(xs)])


def slices(work: Work, tensors: list[Tensor]) -> list[Tensor]:
    return [one_batch(x[..., : work.rotary_dim]) for x in tensors]


def with_tails(work: Work, rotate: Callable[[], object], outputs: list[Tensor]) -> Entry:
    """`rotate` writes the slices of `outputs`; this adds the channels that pass through."""
    if work.rotary_dim == work.head_dim or outputs is work.inputs:
        return Entry(rotate, outputs, ISA)
    tails = [[x[..., work.rotary_dim :] for x in tensors] for tensors in (outputs, work.inputs)]
    return Entry(lambda: (rotate(), torch._foreach_copy_(*tails)), outputs, ISA)


def returning(work: Work, run: Callable[[], list[Tensor]]) -> Entry:
    """A formula's new tensors count as the output, even in place: nothing is copied back."""
    if work.rotary_dim == work.head_dim:
        return Entry(run, None, ISA)
    outputs = work.outputs(work.inputs)
    targets = slices(work, outputs)
    return with_tails(work, lambda: torch._foreach_copy_(targets, run()), outputs)


def matrix_setup(work: Work) -> Prepared | None:
    cos, sin = work.tables()
    matrices = torch.stack((cos, -sin, sin, cos), -1).unflatten(-1, (2, 2))
    return (matrix, [matrices]) if work.pairing == "adjacent" else None


def split_setup(work: Work) -> Prepared:
    return split_half if work.pairing == "half" else split_adjacent, work.tables()


def broadcast_setup(work: Work) -> Prepared | None:
    return (broadcast, work.tables()) if work.pairing == "adjacent" else None


def transformers_setup(work: Work) -> Prepared | None:
    axis, dtype = work.layout.index("h"), work.inputs[0].dtype
    tables = [table.squeeze(axis).repeat(1, 1, 2).to(dtype) for table in work.tables()]
    return (stacked, [*tables, axis]) if work.pairing == "half" else None


def eager(setup: Setup, work: Work) -> Entry | None:
    if not (prepared := setup(work)):
        return None
    formula, tables = prepared
    return returning(work, functools.partial(formula, slices(work, work.inputs), *tables))


@functools.cache
def graph(setup: Setup, dtype: str, layout: str, pairing: str) -> Formula:
    """Traced on a view whose sizes and strides are all unrelated, so that it fits every shape. Its
    guards are dropped: they would cost time, and ask for some hundreds of graphs."""
    row = {"dtype": dtype, "layout": layout, "pairing": pairing, "place": "out", "threads": 1}
    shape = {"batches": 1, "tokens": 200, "heads": 28, "key_heads": 3, "head_dim": 160}
    example = Work(row, {**shape, "in_qkv": layout == "bthd", "options": {"rotary_dim": 128}})
    prepared = setup(example)
    assert prepared
    formula, tables = prepared
    copy = FunctionType(formula.__code__.replace(), globals())  # graphs are kept by code object
    options = {"cpp.dynamic_threads": True, "guard_filter_fn": lambda guards: [False] * len(guards)}
    function: Formula = torch.compile(copy, dynamic=True, fullgraph=True, options=options)
    function(slices(example, example.inputs[:1]), *tables)
    return function


def compiled(setup: Setup, work: Work) -> Entry | None:
    if not (prepared := setup(work)):
        return None
    function = graph(setup, work.dtype, work.layout, work.pairing)
    xs, tables = slices(work, work.inputs), prepared[1]
    return returning(work, lambda: [function([x], *tables)[0] for x in xs])


def split_into_buffers(work: Work) -> Entry | None:
    """Eager code at its fastest: four passes over half the channels, and no temporaries."""
    if work.pairing != "half":
        return None
    cos, sin = (table.to(work.inputs[0].dtype) for table in work.tables())
    views = zip(slices(work, work.inputs), slices(work, work.spare), strict=True)
    halves = [(*x.chunk(2, -1), *y.chunk(2, -1)) for x, y in views]

    def rotate() -> None:
        for a, b, a_out, b_out in halves:
            torch.mul(a, cos, out=a_out).addcmul_(b, sin, value=-1)
            torch.mul(b, cos, out=b_out).addcmul_(a, sin)

    return with_tails(work, rotate, work.spare)


def as_complex(x: Tensor) -> Tensor:
    return torch.view_as_complex(x.unflatten(-1, (-1, 2)))


def complex_peer(work: Work) -> Entry | None:
    """One product a pair. 16-bit tensors go through a float32 buffer."""
    if work.pairing != "adjacent":
        return None
    turn, outputs = torch.complex(*work.tables()), work.outputs(work.inputs)
    views = list(zip(slices(work, work.inputs), slices(work, outputs), strict=True))
    if work.dtype == "f32":
        pairs = [(as_complex(x), as_complex(y)) for x, y in views]
        return with_tails(work, lambda: [torch.mul(z, turn, out=w) for z, w in pairs], outputs)
    buffers = [torch.empty(x.shape) for x, _ in views]
    steps = [(*view, wide, as_complex(wide)) for view, wide in zip(views, buffers, strict=True)]

    def rotate() -> None:
        for x, y, wide, z in steps:
            wide.copy_(x)
            z.mul_(turn)
            y.copy_(wide)

    return with_tails(work, rotate, outputs)


SETUPS: dict[str, Setup] = {
    "torch-matrix": matrix_setup,
    "torch-split": split_setup,
    "torch-broadcast": broadcast_setup,
    "transformers": transformers_setup,
}
PEERS: dict[str, Contender] = {
    **{name: functools.partial(eager, setup) for name, setup in SETUPS.items()},
    **{f"{name}-compiled": functools.partial(compiled, setup) for name, setup in SETUPS.items()},
    "torch-split-buffers": split_into_buffers,
    "torch-complex": complex_peer,
}
