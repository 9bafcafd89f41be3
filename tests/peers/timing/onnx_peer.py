"""ONNX Runtime's RotaryEmbedding, with its inputs and outputs bound beforehand."""

import functools

import onnx
import onnxruntime
from onnx import helper, numpy_helper

from .work import Entry, Work, as_numpy

TYPES = {"f32": onnx.TensorProto.FLOAT, "f16": onnx.TensorProto.FLOAT16}  # no bf16 on a CPU


def model(work: Work, shapes: list[list[int]]) -> bytes:
    """A node for q and one for k, on tables that are constants of the graph."""
    dtype = work.inputs[0].dtype
    tables = {"cos": work.cos, "sin": work.sin}
    nodes = [
        helper.make_node(
            "RotaryEmbedding",
            [f"x{i}", *tables],
            [f"y{i}"],
            interleaved=work.pairing == "adjacent",
            num_heads=heads,
            rotary_embedding_dim=work.rotary_dim,
        )
        for i, heads in enumerate(work.heads)
    ]
    inputs, outputs = (
        [
            helper.make_tensor_value_info(f"{side}{i}", TYPES[work.dtype], s)
            for i, s in enumerate(shapes)
        ]
        for side in "xy"
    )
    constants = [numpy_helper.from_array(as_numpy(t.to(dtype)), name) for name, t in tables.items()]
    graph = helper.make_graph(nodes, "rope", inputs, outputs, constants)
    opsets = [helper.make_opsetid("", 23)]
    return bytes(helper.make_model_gen_version(graph, opset_imports=opsets).SerializeToString())


def onnx_runtime(work: Work) -> Entry | None:
    if work.dtype not in TYPES:
        return None
    # The operator takes bthd as [batch, token, heads · channels].
    shapes = [list((x.flatten(2) if work.layout == "bthd" else x).shape) for x in work.dense]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = work.threads
    session = onnxruntime.InferenceSession(model(work, shapes), options, ["CPUExecutionProvider"])
    binding, outputs = session.io_binding(), work.outputs(work.dense)
    for i, (x, y) in enumerate(zip(work.dense, outputs, strict=True)):
        binding.bind_input(f"x{i}", "cpu", 0, TYPES[work.dtype], shapes[i], x.data_ptr())
        binding.bind_output(f"y{i}", "cpu", 0, TYPES[work.dtype], shapes[i], y.data_ptr())
    return Entry(functools.partial(session.run_with_iobinding, binding), outputs)
