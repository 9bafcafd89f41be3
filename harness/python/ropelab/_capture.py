"""Recording the RoPE calls of a transformers model. docs/python.md defines the dump."""

import contextlib
import functools
import inspect
import os
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any
from unittest import mock

from . import _core
from ._arrays import Array, readable
from ._options import Path, as_json

# The free functions through which transformers' text models rotate.
_ROPE_FUNCTION = re.compile(r"apply_(multimodal_)?rotary(_pos)?_emb(_interleave)?")
_LAYER = re.compile(r"(?:[^.]*[^.\d][^.]*\.)*(\d+)")  # a path whose only number comes last
_BY_HAND = (
    "Dump by hand instead: save q or k just before and just after the rotation (after any q/k "
    "norm) and the position ids, then call ropelab.verify(before, after, layout=..., "
    "positions=..., config=model.config)."
)


def _cannot_hook(model: Any, problem: str) -> RuntimeError:
    return RuntimeError(f"cannot capture {type(model).__name__}: {problem}. {_BY_HAND}")


def _snapshot(tensor: Array) -> Array:
    return tensor.detach().to("cpu", copy=True)


def _arguments(function: Callable[..., Any], args: Any, kwargs: Any) -> dict[str, Any]:
    bound = inspect.signature(function).bind(*args, **kwargs)
    bound.apply_defaults()
    return {**bound.kwargs, **bound.arguments}


def _operands(arguments: dict[str, Any], caller: dict[str, Any]) -> dict[str, Array]:
    """q and k. Of a lone tensor, only the name in the caller says which it is."""
    (_, first), (second_name, second) = list(arguments.items())[:2]
    if second_name in ("k", "xk", "key"):
        return {"q": first} if second is None else {"q": first, "k": second}
    names = [name[0] for name, value in caller.items() if value is first and name[0] in "qk"]
    return {names[0] if names else "q": first}


def _layout(x: Array, tokens: int, head_axis: int | None) -> str | None:
    """With as many heads as tokens, the call says which is which, or else the memory order does."""
    if x.ndim != 4 or tokens not in x.shape[1:3]:
        return None
    if x.shape[1] != x.shape[2]:
        return "bhtd" if x.shape[2] == tokens else "bthd"
    return "bhtd" if (head_axis == 1 if head_axis else x.stride(1) < x.stride(2)) else "bthd"


@dataclass
class _Visit:
    """One run of one layer."""

    layer: int
    module: str
    positions: Array
    recorded: set[str] = field(default_factory=set)


class _Recorder:
    def __init__(self, model: Any) -> None:
        self.model = model
        self.layer_types = getattr(model.config.get_text_config(), "layer_types", None)
        self.tensors: dict[str, Array] = {}
        self.calls: list[dict[str, Any]] = []
        self.visit: _Visit | None = None
        self.rotary_positions: Array = None

    def enter_rotary(self, module: Any, args: Any, kwargs: Any) -> None:
        positions = _arguments(module.forward, args, kwargs).get("position_ids")
        self.rotary_positions = None if positions is None else _snapshot(positions)

    def enter_layer(self, layer: int, name: str, module: Any, args: Any, kwargs: Any) -> None:
        self.visit = _Visit(
            layer, name, _arguments(module.forward, args, kwargs).get("position_ids")
        )

    def leave_layer(self, *_: Any) -> None:
        self.visit = None

    def step(self, visit: _Visit) -> int:
        if not self.calls:
            return 0
        began_again = not visit.recorded and visit.layer <= self.calls[-1]["layer"]
        return int(self.calls[-1]["step"] + began_again)

    def record(self, visit: _Visit, name: str, before: Array, after: Array, axis: Any) -> None:
        positions = visit.positions if self.rotary_positions is None else self.rotary_positions
        layout = None if positions is None else _layout(before, positions.shape[-1], axis)
        if layout is None:
            raise _cannot_hook(self.model, f"no position ids fit the {name} of {visit.module}")
        step = self.step(visit)
        prefix = f"step{step}.layer{visit.layer}"
        names = {"before": f"{prefix}.{name}.before", "after": f"{prefix}.{name}.after"}
        names["positions"] = f"{prefix}.positions"
        self.tensors |= zip(
            names.values(), (before, _snapshot(after), _snapshot(positions)), strict=True
        )
        options = {"layout": layout}
        if self.layer_types and visit.layer < len(self.layer_types):
            options["layer_type"] = self.layer_types[visit.layer]
        call = {"step": step, "layer": visit.layer, "tensor": name, "module": visit.module}
        self.calls.append({**call, **names, "options": options})
        visit.recorded.add(name)

    def recording(self, rope: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(rope)
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            visit = self.visit
            if visit is None:  # another model, or this one's vision tower
                return rope(*args, **kwargs)
            arguments = _arguments(rope, args, kwargs)
            operands = _operands(arguments, sys._getframe(1).f_locals)
            befores = {name: _snapshot(x) for name, x in operands.items()}
            result = rope(*args, **kwargs)
            afters = result if isinstance(result, tuple) else (result,)
            for (name, before), after in zip(befores.items(), afters, strict=False):
                if name not in visit.recorded:
                    self.record(visit, name, before, after, arguments.get("unsqueeze_dim"))
            return result

        return wrapper

    def hook(self, undo: contextlib.ExitStack) -> None:
        decoder = self.model.get_decoder()
        if not hasattr(decoder, "config"):  # some models call their output layer the decoder
            decoder = self.model
        sources = {sys.modules.get(type(module).__module__) for module in decoder.modules()}
        functions = [
            (s, name) for s in sources for name in dir(s) if _ROPE_FUNCTION.fullmatch(name)
        ]
        if not functions:
            raise _cannot_hook(self.model, "its code has no function like apply_rotary_pos_emb")
        for source, name in functions:
            undo.enter_context(
                mock.patch.object(source, name, self.recording(getattr(source, name)))
            )
        for name, module in decoder.named_modules():
            before = functools.partial(module.register_forward_pre_hook, with_kwargs=True)
            if "RotaryEmbedding" in type(module).__name__:
                undo.enter_context(before(self.enter_rotary))
            elif layer := _LAYER.fullmatch(name):
                undo.enter_context(before(functools.partial(self.enter_layer, int(layer[1]), name)))
                undo.enter_context(module.register_forward_hook(self.leave_layer, always_call=True))


@contextlib.contextmanager
def capture(model: Any, path: Path) -> Iterator[None]:
    """Records q, k and positions around each RoPE call in the block, for `ropelab verify PATH`."""
    if not hasattr(model, "get_decoder"):
        raise _cannot_hook(model, "it is not a transformers model")
    recorder = _Recorder(model)
    with contextlib.ExitStack() as undo:
        recorder.hook(undo)
        yield
    if not recorder.calls:
        raise _cannot_hook(model, "none of its layers called a RoPE function inside the block")
    index = as_json({"version": 1, "config": model.config, "calls": recorder.calls})
    views = {name: readable(tensor) for name, tensor in recorder.tensors.items()}
    _core.save_tensors(os.fsencode(path), views, "ropelab_capture", index)
