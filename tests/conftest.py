"""Fixtures for tests that drive the built program. ROPELAB_BUILD names the build folder."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("ROPELAB_BUILD", ROOT / "build")).resolve()
sys.path.insert(0, str(BUILD / "python"))


class Program:
    """Runs `ropelab` in a scratch folder, and asserts its exit status."""

    path = BUILD / "ropelab"
    root = ROOT
    build = BUILD

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *args, status=0, **options):
        command = [self.path, *map(str, args)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def json(self, *args, status=0):
        return json.loads(self(*args, "--json", status=status).stdout)

    def refusal(self, *args):
        """The one line that bad usage or input must give."""
        (line,) = self(*args, status=2).stderr.splitlines()
        return line


@pytest.fixture
def cli(tmp_path):
    return Program(tmp_path)
