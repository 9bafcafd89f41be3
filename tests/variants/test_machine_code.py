"""What the compiler made of the kernels: their instructions, and what they call."""

import platform
import re
import subprocess

import pytest
from conftest import BUILD

ON_ARM = platform.machine() == "aarch64"
# A floating-point product of whole vectors, and any fused multiply-add.
PRODUCT = (
    {"neon": r"fmul\s+v\d+\.(4s|2d)"}
    if ON_ARM
    else {"avx2": r"vmulp[sd].*%ymm", "avx512": r"vmulp[sd].*%zmm"}
)
ANY_PRODUCT = r"fmul\s+v\d+\." if ON_ARM else r"mulp[sd]"
FMA = r"\t(fml[as]|fn?m(add|sub)|fcmla)" if ON_ARM else r"\tvfn?m"
DTYPES = ["f32", "f64", "f16", "bf16"]
DOCUMENT_FORMS = ["matrix", "split", "stacked", "broadcast"]
ARITHMETIC = [*DOCUMENT_FORMS, "fused/fused", "angles/exact"]


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def code(isa, dtype, source):
    """The instructions of a source file, or of a document form's function."""
    if source in DOCUMENT_FORMS:
        functions = code(isa, dtype, "kernel/documents").split("\n\n")
        (function,) = (text for text in functions if re.match(rf"\w+ <{source}_rows>:", text))
        return function
    return output(
        "objdump", "-d", BUILD / f"variants/CMakeFiles/ropelab_{isa}_{dtype}.dir/{source}.c.o"
    )


@pytest.mark.parametrize("isa", PRODUCT)
@pytest.mark.parametrize("dtype", DTYPES)
def test_a_vector_isa_runs_its_own_instructions(isa, dtype):
    for source in ARITHMETIC:
        instructions = code(isa, dtype, source)
        assert re.search(PRODUCT[isa], instructions), source
        assert isa != "avx2" or "%zmm" not in instructions, source
        assert bool(re.search(FMA, instructions)) == (source not in DOCUMENT_FORMS), source


@pytest.mark.parametrize("dtype", DTYPES)
def test_scalar_is_not_vectorised(dtype):
    for source in ARITHMETIC:
        assert not re.search(ANY_PRODUCT, code("scalar", dtype, source)), source


def test_only_plans_allocate():
    listing = output("nm", "-A", "--undefined-only", BUILD / "variants/libropelab.a")
    allocating = set(
        re.findall(r":(\w+)\.c\.o:\s+U (?:\w*alloc|posix_memalign)$", listing, re.MULTILINE)
    )
    assert allocating == {"plan"}
