"""RoPE from its formula, and the data that the binding's tests share."""

import numpy as np

HALF = {"layout": "bhtd", "pairing": "half"}


def random(*shape, dtype=np.float32):
    return np.random.default_rng(shape).uniform(-1, 1, shape).astype(dtype)


def rope(x, positions, theta=1e4):
    """Half pairing in float64, for [B,H,T,D] and positions [T] or [B,T]."""
    a, b = np.split(x.astype(np.float64), 2, axis=-1)
    pairs = a.shape[-1]
    angles = np.asarray(positions)[..., None, :, None] * theta ** (-np.arange(pairs) / pairs)
    cos, sin = np.cos(angles), np.sin(angles)
    return np.concatenate([a * cos - b * sin, a * sin + b * cos], axis=-1)


class OnlyDLPack:
    """An array of some other framework."""

    def __init__(self, array):
        self.__dlpack__ = array.__dlpack__
        self.__dlpack_device__ = array.__dlpack_device__
