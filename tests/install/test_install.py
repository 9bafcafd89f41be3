"""The installed tree and the CPack package serve a program outside the checkout."""

import math
import os
import re
import subprocess
import tarfile

import pytest
from conftest import BUILD, ROOT

EXAMPLE = ROOT / "docs/examples/rotate.c"
PRINTED = f"ok: cos {math.cos(1000):.6f}, sin {math.sin(1000):.6f}\n"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", BUILD, "--prefix", folder)
    return folder


def build_example(folder, find, target, *settings):
    (folder / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.21)\nproject(user C)\n{find}\n"
        f'add_executable(rotate "{EXAMPLE}")\ntarget_link_libraries(rotate {target})\n'
    )
    run("cmake", "-S", folder, "-B", folder / "build", "-G", "Ninja", *settings)
    run("cmake", "--build", folder / "build", "--target", "rotate")
    return folder / "build/rotate"


def libraries_needed(program):
    return set(re.findall(r"NEEDED\s+lib([a-z_]+)", run("objdump", "-p", program)))


@pytest.mark.parametrize("target", ["ropelab", "ropelab_shared", "ropelab_blas_shared"])
def test_find_package(prefix, tmp_path, target):
    find = "find_package(ropelab 0.1 REQUIRED)"
    program = build_example(tmp_path, find, f"ropelab::{target}", f"-DCMAKE_PREFIX_PATH={prefix}")
    assert run(program) == PRINTED


def test_fetch_content_needs_none_of_the_harness(tmp_path):
    find = (
        f'include(FetchContent)\nFetchContent_Declare(ropelab SOURCE_DIR "{ROOT}")\n'
        "FetchContent_MakeAvailable(ropelab)"
    )
    without_packages = "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON"
    program = build_example(tmp_path, find, "ropelab::ropelab", without_packages)
    assert run(program) == PRINTED
    assert libraries_needed(program) <= {"c", "m", "gomp", "omp"}


def test_pkg_config(prefix, tmp_path):
    (folder,) = prefix.glob("**/pkgconfig")
    environment = {**os.environ, "PKG_CONFIG_PATH": folder, "LD_LIBRARY_PATH": folder.parent}
    flags = run("pkg-config", "--cflags", "--libs", "ropelab", env=environment).split()
    run("cc", EXAMPLE, *flags, "-o", tmp_path / "rotate")
    assert run(tmp_path / "rotate", env=environment) == PRINTED


def test_only_the_public_functions_are_exported(prefix):
    header = (prefix / "include/ropelab.h").read_text()
    declared = re.findall(r"^ROPELAB_API [^(]*?(\w+)\(", header, re.MULTILINE)
    exported = [
        symbol
        for library in prefix.glob("**/libropelab*.so")
        for symbol in run("nm", "-D", "--defined-only", "-j", library).split()
    ]
    assert sorted(exported) == sorted(declared)


def test_the_package_holds_the_installed_tree(prefix, tmp_path):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", "TGZ", "-B", tmp_path, cwd=BUILD)
    (archive,) = tmp_path.glob("*.tar.gz")
    with tarfile.open(archive) as package:
        packed = {entry.name.split("/", 1)[1] for entry in package if not entry.isdir()}
    assert packed == {str(path.relative_to(prefix)) for path in prefix.rglob("*") if path.is_file()}
    assert {"bin/ropelab", "include/ropelab_plugin.h"} <= packed
    assert "fused" in run(prefix / "bin/ropelab", "list", cwd=tmp_path)
