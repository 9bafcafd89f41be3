"""OpenVINO. It has no public RoPE operator, but puts its node where a graph has the formula."""

import functools
from typing import Any

import numpy as np
import openvino as ov
import openvino.opset13 as op
from torch import Tensor

from .work import Entry, NotRun, Work, as_numpy, one_batch

TYPES = {"f32": ov.Type.f32, "f16": ov.Type.f16, "bf16": ov.Type.bf16}
END = 2**63 - 1
CORE = ov.Core()


def transposes(work: Work) -> bool:
    """Its node for half pairing copies the input first, unless it also swaps heads and tokens, as
    it does in Llama. So it is let swap them, and is not charged for swapping them back."""
    return bool(work.pairing == "half")


def channels(x: Any, start: int, stop: int) -> Any:
    return op.slice(x, [start], [stop], [1], [3])


def quarter_turn(x: Any, work: Work) -> Any:
    """(a, b) -> (-b, a), spelt as in GPT-NeoX and in FLUX, whose graphs it knows."""
    minus_one, pairs = np.float32(-1), work.rotary_dim // 2
    if work.pairing == "half":
        return op.concat(
            [op.multiply(channels(x, pairs, END), minus_one), channels(x, 0, pairs)], -1
        )
    a, b = op.split(op.reshape(x, [0, 0, 0, -1, 2], True), -1, 2).outputs()
    return op.reshape(op.concat([op.multiply(b, minus_one), a], -1), [0, 0, 0, 2 * pairs], True)


def rotated(x: Any, cos: Any, sin: Any, work: Work) -> Any:
    """Written in f32; the precision hint then decides what the node reads and writes."""
    wide = op.convert(x, ov.Type.f32)
    if transposes(work):
        wide = op.transpose(wide, [0, 2, 1, 3])
    partial = work.rotary_dim < work.head_dim
    part = channels(wide, 0, work.rotary_dim) if partial else wide
    y = op.add(op.multiply(part, cos), op.multiply(quarter_turn(part, work), sin))
    if partial:
        y = op.concat([y, channels(wide, work.rotary_dim, END)], -1)
    return op.convert(y, x.get_element_type())


def shared(tensor: Tensor, dtype: str) -> ov.Tensor:
    return ov.Tensor(as_numpy(tensor).view(np.uint8), ov.Shape(tensor.shape), TYPES[dtype])


def full_width(table: Tensor, work: Work) -> Tensor:
    wide = table.repeat(1, 1, 1, 2) if work.pairing == "half" else table.repeat_interleave(2, -1)
    return wide.transpose(1, 2) if transposes(work) else wide


def precision(dtype: str) -> ov.Type:
    """Asked for a type that the CPU lacks, it would pick bf16 for f16."""
    native = CORE.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    return TYPES[dtype] if {"f16": "FP16", "bf16": "BF16"}.get(dtype) in native else ov.Type.f32


def compile_model(work: Work, tables: list[ov.Tensor]) -> ov.CompiledModel:
    xs = [op.parameter(list(one_batch(x).shape), TYPES[work.dtype]) for x in work.dense]
    cos, sin = (op.parameter(table.shape, ov.Type.f32) for table in tables)
    settings = {
        "INFERENCE_PRECISION_HINT": precision(work.dtype),
        "INFERENCE_NUM_THREADS": work.threads,
        "ENABLE_CPU_PINNING": False,
    }
    model = ov.Model([rotated(x, cos, sin, work) for x in xs], [*xs, cos, sin])
    return CORE.compile_model(model, "CPU", settings)


def openvino(work: Work) -> Entry:
    tables = [ov.Tensor(as_numpy(full_width(table, work))) for table in work.tables()]
    model = compile_model(work, tables)
    outputs = [one_batch(y) for y in work.outputs(work.dense)]
    if transposes(work):
        outputs = [y.view(y.transpose(1, 2).shape) for y in map(one_batch, work.spare)]
    # The profile is no witness: it calls a node that took under a microsecond "not run".
    executed = [
        node.rt_info["layerType"].astype(str) for node in model.get_runtime_model().get_ops()
    ]
    if executed.count("RoPE") != len(outputs):
        raise NotRun("its execution graph lacks a RoPE node")
    request = model.create_infer_request()
    for i, tensor in enumerate([*(shared(one_batch(x), work.dtype) for x in work.dense), *tables]):
        request.set_input_tensor(i, tensor)
    for i, y in enumerate(outputs):
        request.set_output_tensor(i, shared(y, work.dtype))
    # The binding's own method, under the wrapper that converts inputs. It copies no output.
    run = functools.partial(ov._pyopenvino.InferRequest.infer, request, {}, True, False)
    return Entry(run, [y.transpose(1, 2) for y in outputs] if transposes(work) else outputs)
