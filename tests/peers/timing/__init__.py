"""The parts of time_peers.py. Importing them first sets what the peers read as they load."""

import ctypes
import os
import sys
from pathlib import Path

BUILD = Path(os.environ.get("ROPELAB_BUILD", Path(__file__).parents[3] / "build")).resolve()
sys.path.insert(0, str(BUILD / "python"))

os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
os.environ.setdefault("TORCHINDUCTOR_CACHE_DIR", str(BUILD / "peers-cache"))

# An OpenBLAS older than the CPU does not know it, and has to be told its best kernels.
if "avx512vl" in Path("/proc/cpuinfo").read_text():
    os.environ["OPENBLAS_CORETYPE"] = "SkylakeX"
    os.environ.pop("OPENBLAS_L2_SIZE", None)

# Nobody pays for page faults: PyTorch asks for huge pages, and malloc keeps what is freed.
os.environ["THP_MEM_ALLOC_ENABLE"] = "1"
M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4
ctypes.CDLL(None).mallopt(M_TRIM_THRESHOLD, -1)
ctypes.CDLL(None).mallopt(M_MMAP_MAX, 0)
