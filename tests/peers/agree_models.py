"""Runs transformers' rotary code for every row of the model table, against `ropelab apply`.

Each family is tried on a bare config, which shows its defaults, and on configs with older keys and
each schedule. Every config is given both as written and as transformers saves it. A config that
transformers itself cannot run is skipped, but a family with no check of its defaults fails.
"""

import copy
import importlib
import inspect
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
import transformers
from transformers import CONFIG_MAPPING

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("ROPELAB_BUILD", ROOT / "build")).resolve() / "ropelab"
TOKENS, LONGEST = 12, 300
# transformers' float32 angles are off by a few roundings of the position.
TOLERANCE = 16 * 2.0**-24 * LONGEST
L0 = "original_max_position_embeddings"

OLDER_KEYS = {
    "rope_theta": 31337.0,
    "rotary_emb_base": 777.0,
    "rope_local_base_freq": 555.0,
    "global_rope_theta": 4242.0,
    "local_rope_theta": 333.0,
    "compress_rope_theta": 9999.0,
}
SCHEDULES = {
    "linear": {"rope_type": "linear", "factor": 4.0},
    "linear by `type`": {"type": "linear", "factor": 4.0},
    "dynamic": {"rope_type": "dynamic", "factor": 3.0},
    "yarn": {"rope_type": "yarn", "factor": 8.0, L0: 96, "truncate": False, "beta_fast": 8},
    "llama3": {
        "rope_type": "llama3",
        "factor": 8.0,
        L0: 96,
        "low_freq_factor": 1.0,
        "high_freq_factor": 4.0,
    },
}


def table_rows():
    source = (ROOT / "harness/io/models.c").read_text()
    with_rope, without = source.split("model models[]")[1].split("without_rope[]")
    families = re.findall(r'^    \{"([^"]+)",', with_rope, re.MULTILINE)
    assert len(families) == with_rope.count("KEYS("), "a row of the table was not recognised"
    return families, re.findall(r'"([^"]+)"', without.split("};")[0])


class Family:
    def __init__(self, name):
        self.name, self.vision = name, name.endswith("_vision")
        self.outer = CONFIG_MAPPING[name.removesuffix("_vision")]
        self.nest = "vision_config" if self.vision else "text_config"
        inner = getattr(self.outer(), self.nest, None)
        self.config_class = type(inner) if inner else self.outer
        module = self.config_class.__module__.replace("configuration_", "modeling_")
        self.code = importlib.import_module(module)

    def written_configs(self):
        """{label: config}, of which the first shows the defaults."""
        usual = self.config_class()
        heads = "num_heads" if self.vision else "num_attention_heads"
        sizes = {"hidden_size": usual.hidden_size, heads: usual.num_attention_heads}
        if "gptj" in self.name or "codegen" in self.name:
            sizes = {"n_embd": usual.n_embd, "n_head": usual.n_head}
        if self.name == "glm4v":  # its default sections fit only a head of 64
            sizes["hidden_size"] = 64 * usual.num_attention_heads
        if self.name in ("glm4_moe", "glm4v_moe"):  # and these default sizes do not divide
            sizes["hidden_size"] = 128 * usual.num_attention_heads
        bare = {"model_type": self.config_class.model_type, "max_position_embeddings": 128, **sizes}
        if self.name == "granitemoehybrid":
            bare["position_embedding_type"] = "rope"
        configs = {
            "defaults": bare,
            "other sizes": {**bare, "hidden_size": 96 * usual.num_attention_heads},
            "older keys": {**bare, **OLDER_KEYS},
            "partial": {**bare, "partial_rotary_factor": 0.75, "rotary_pct": 0.5},
            "odd width": {**bare, "rotary_pct": 0.29},
            "not interleaved": {**bare, "rope_interleave": False},
        }
        if "n_embd" in sizes:
            del configs["other sizes"]
        for label, scaling in SCHEDULES.items():
            configs[label] = {**bare, **OLDER_KEYS, "rope_scaling": scaling}
        if self.name.startswith("hunyuan"):
            scaling = {"type": "dynamic", "factor": 1.0, "alpha": 1000.0}
            long = {"head_dim": 128, "max_position_embeddings": 4096}
            configs["alpha"] = {**bare, **long, "rope_scaling": scaling}
        if self.name == "phi3":
            scaling = {"type": "yarn", "short_factor": [1.5] * 48, "long_factor": [*range(1, 49)]}
            extended = {**bare, "max_position_embeddings": 4096, "rope_scaling": scaling}
            configs |= {"short": {**extended, L0: 512}, "long": {**extended, L0: 64}}
        return configs

    def rotary_class(self):
        (found,) = (
            value
            for name, value in vars(self.code).items()
            if name.endswith("RotaryEmbedding") and ("Vision" in name) == self.vision
        )
        return found

    def layer_types(self, config):
        nested = getattr(config, "rope_parameters", {}).items()
        return [name for name, entry in nested if isinstance(entry, dict)] or [None]

    def head_size(self, config, layer_type):
        if hasattr(config, "qk_nope_head_dim"):
            return config.qk_nope_head_dim + config.qk_rope_head_dim
        if self.name == "gemma4":
            config = config.per_layer_config[layer_type]
        hidden = getattr(config, "embed_dim", config.hidden_size)
        return getattr(config, "head_dim", None) or hidden // config.num_attention_heads

    def rotate_gptj(self, config, x, positions):
        width = config.rotary_dim
        table = self.code.create_sinusoidal_positions(LONGEST, width)[positions]
        part = x[..., :width].transpose(1, 2)
        part = self.code.apply_rotary_pos_emb(part, *table.chunk(2, -1)).transpose(1, 2)
        return torch.cat([part, x[..., width:]], -1)

    def rotate_part(self, config, x, tables):
        """The family's function, on whatever its attention hands to it."""
        code = self.code
        if self.vision:
            tokens = x[0].transpose(0, 1)
            return code.apply_rotary_pos_emb_vision(tokens, tokens, *tables)[0].transpose(0, 1)[
                None
            ]
        if self.name == "llama4":
            tokens = x.transpose(1, 2)
            return code.apply_rotary_emb(tokens, tokens, tables)[0].transpose(1, 2)
        if hasattr(code, "apply_rotary_emb"):
            return code.apply_rotary_emb(x, x, tables)[0]
        optional = "rope_interleave" in inspect.getsource(code)
        if hasattr(code, "apply_rotary_pos_emb_interleave") and (
            not optional or config.rope_interleave
        ):
            return code.apply_rotary_pos_emb_interleave(x, x, *tables)[0]
        if "k" in inspect.signature(code.apply_rotary_pos_emb).parameters:
            return code.apply_rotary_pos_emb(x, x, *tables)[0]
        return code.apply_rotary_pos_emb(x, *tables)

    def run(self, config, layer_type):
        """x as [B, H, T, D], its positions, and what transformers makes of them."""
        x = torch.rand(1, 2, TOKENS, self.head_size(config, layer_type)) * 2 - 1
        positions = torch.randint(LONGEST, (1, TOKENS))
        positions[0, 0] = LONGEST - 1
        if hasattr(self.code, "create_sinusoidal_positions"):
            return x, positions, self.rotate_gptj(config, x, positions)
        rotary = self.rotary_class()(config)
        if self.vision or hasattr(rotary, "mrope_section"):
            positions = torch.randint(LONGEST, (2 if self.vision else 3, 1, TOKENS))
        given = positions[:, 0].T if self.vision else positions
        tables = rotary(x, given, *filter(None, [layer_type]))
        part = slice(getattr(config, "qk_nope_head_dim", 0), None)
        if self.name in ("phi", "persimmon", "stablelm"):
            part = slice(int(x.shape[-1] * config.rope_parameters["partial_rotary_factor"]))
        y = x.clone()
        y[..., part] = self.rotate_part(config, x[..., part], tables)
        return x, positions, y


def apply(folder, config, x, *options):
    (folder / "config.json").write_text(config)
    np.save(folder / "x.npy", x)
    command = [PROGRAM, "apply", "x.npy", "-o", "y.npy", "--layout", "bhtd", "--config", "."]
    return subprocess.run([*command, *options], cwd=folder, capture_output=True, text=True)


def disagreement(folder, config, layer_type, x, positions, y):
    np.save(folder / "positions.npy", positions)
    layer = ["--layer-type", layer_type] if layer_type else []
    done = apply(folder, config, x, "--positions", "positions.npy", *layer)
    if done.returncode:
        return done.stderr.strip()
    error = np.abs(np.load(folder / "y.npy") - y.numpy()).max()
    return None if error <= TOLERANCE else f"off by {error:.2g}, as {done.stdout.splitlines()[0]}"


def check_family(folder, name):
    """The number of comparisons made and of configs skipped, and the disagreements."""
    family, compared, skipped, problems = Family(name), 0, 0, []
    for label, written in family.written_configs().items():
        try:
            config = family.config_class.from_dict(copy.deepcopy(written))
            runs = {layer: family.run(config, layer) for layer in family.layer_types(config)}
        except Exception as error:  # transformers refuses configs in many ways
            skipped += 1
            if label == "defaults":
                problems.append(f"transformers did not run: {error!r}")
            continue
        forms = [("written", json.dumps(written), None), ("saved", config.to_json_string(), None)]
        if family.outer is not family.config_class:
            nested = {"model_type": family.outer.model_type, family.nest: written}
            forms.append(("nested", json.dumps(nested), "vision" if family.vision else None))
        for form, text, tower in forms:
            for layer, tensors in runs.items():
                compared += 1
                if problem := disagreement(folder, text, tower or layer, *tensors):
                    problems.append(f"{label}, {form}, {layer or 'all layers'}: {problem}")
    return compared, skipped, problems


def check_lacks_rope(folder, name):
    config_class = CONFIG_MAPPING[name]
    code = Path(inspect.getfile(config_class).replace("configuration_", "modeling_")).read_text()
    if re.search(r"(?<!def )\bapply_rotary\w*\(", code):
        return "transformers' code does call a RoPE"
    x = np.zeros((1, 1, 1, 64), "f4")
    done = apply(folder, config_class().to_json_string(), x, "--pairing", "half")
    return None if "has no RoPE" in done.stderr else f"not refused: {done.stderr}"


def main():
    transformers.logging.set_verbosity(transformers.logging.CRITICAL)
    torch.manual_seed(0)
    families, without_rope = table_rows()
    compared, skipped, failures = 0, 0, []
    with tempfile.TemporaryDirectory() as scratch:
        for name in families:
            made, left, problems = check_family(Path(scratch), name)
            compared, skipped = compared + made, skipped + left
            failures += [f"{name}: {problem}" for problem in problems]
        for name in without_rope:
            if problem := check_lacks_rope(Path(scratch), name):
                failures.append(f"{name}: {problem}")
    print(*failures, sep="\n", end="\n" if failures else "")
    print(
        f"transformers {transformers.__version__}: {len(families)} families in {compared} "
        f"comparisons ({skipped} configs that it cannot run were skipped), "
        f"{len(without_rope)} models without RoPE, {len(failures)} disagreements"
    )
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
