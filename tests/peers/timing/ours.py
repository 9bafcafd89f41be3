"""`fused` through the Python package, on NumPy arrays and with a prepared description."""

import ropelab

from .work import Entry, Work, as_numpy


def fused(work: Work, *, prepared: bool) -> Entry:
    rope = ropelab.Rope(head_dim=work.head_dim, threads=work.threads, **work.spec)
    outputs = work.outputs(work.inputs)
    (q, *k), out = map(as_numpy, work.inputs), tuple(map(as_numpy, outputs))
    where = {"angles": rope.angles(q, **work.where)} if prepared else work.where
    angles, positions, offset = where.get("angles"), where.get("positions"), where.get("offset", 0)

    def one() -> None:
        rope.apply(q, out=out[0], offset=offset, positions=positions, angles=angles)

    def both() -> None:
        rope.apply_qk(q, k[0], out=out, offset=offset, positions=positions, angles=angles)

    return Entry(both if k else one, outputs)
