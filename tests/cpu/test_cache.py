"""The disk cache, on a copy of the backends that a test may edit."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from phi_run import backends

# Copies five bytes, then prints them and whether that took the compiler.
SCRIPT = """
import numpy as np
from backends.cpu.memory import _copy

target = np.zeros(5, np.uint8)
_copy[()](1, 1, target, np.ones(5, np.uint8), 5)
print(target.sum(), "compiled" if _copy._entry.overloads else "loaded")
"""


@pytest.fixture
def source(tmp_path):
    shutil.copytree(Path(backends.__file__).parent, tmp_path / "backends", ignore=shutil.ignore_patterns("__pycache__"))
    return tmp_path / "backends" / "cpu"


@pytest.fixture
def run(source, tmp_path):
    def start(**variables):
        inherited = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
        home = {"HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": str(tmp_path / "home" / "cache")}
        command, variables = [sys.executable, "-c", SCRIPT], inherited | home | variables
        done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0 and not done.stderr, done.stderr
        return done.stdout.strip()

    return start


def test_damage_and_an_edit_to_another_file_are_both_noticed(source, run):
    assert run() == "5 compiled"
    (kernel,) = source.rglob("*.kernel")
    kernel.write_bytes(kernel.read_bytes()[:-100])
    assert run() == "5 compiled"
    helper = source / "jit.py"
    helper.write_text(helper.read_text().replace("count // tasks, count % tasks", "count // tasks - 1, count % tasks"))
    assert run() == "4 compiled"
    assert len(list(source.rglob("*.kernel"))) == 1 and not kernel.exists()


def test_an_install_that_cannot_be_written_uses_the_users_cache(source, run, tmp_path):
    # A file in the folder's place stops root too, which permissions would not.
    (source / "__pycache__").touch()
    assert [run(), run()] == ["5 compiled", "5 loaded"]
    assert list((tmp_path / "home").rglob("*.kernel"))


def test_kernels_run_with_nowhere_to_write(source, run, tmp_path):
    (source / "__pycache__").touch()
    (tmp_path / "home").touch()
    assert run() == "5 compiled"


def test_numba_cache_dir_is_the_only_place_when_set(source, run, tmp_path):
    assert run(NUMBA_CACHE_DIR=str(tmp_path / "chosen")) == "5 compiled"
    assert [path.relative_to(tmp_path).parts[0] for path in tmp_path.rglob("*.kernel")] == ["chosen"]
