import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import textwrap
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
#: `make sweep` sets this. Without it, what is exhaustive is sampled, so that CI stays short.
SWEEP = bool(os.environ.get("PHI_RUN_SWEEP"))
# Importing these is half the time of a short command. One that does not exist is passed over.
PRELOADED = [
    *(f"phi_run.{name}" for name in ("runner.cli", "runner.request", "runner.check.checking", "reports.destinations")),
    *("pytest", "rich.console", "typer._adapters", "pydantic.plugin._loader"),
]
FORKED = """
import os, runpy, sys
os.chdir(folder)
for descriptor, path in enumerate(streams, 1):
    os.dup2(os.open(path, os.O_WRONLY), descriptor)
sys.argv = command
runpy.run_path(command[0], run_name="__main__")
"""
MV_BACKEND = """
import ctypes, os, sys, time
import numpy as np
from phi_run.backends import *

backend = Backend("mine")
state = {{}}

@backend.kernel("mv", dtypes={dtypes!r})
def mv(ctx, x, vec):
    with np.errstate(all="ignore"):
        out = np.sum(x * vec, axis=1, out=ctx.empty(len(x), x.dtype))
{fault}
    return out
"""


def pytest_collection_modifyitems(config, items):
    left = [] if SWEEP else [item for item in items if item.get_closest_marker("sweep")]
    config.hook.pytest_deselected(items=left)
    items[:] = [item for item in items if item not in left]


@pytest.fixture
def sweep():
    return SWEEP


@dataclass
class Ran:
    code: int
    out: str
    err: str
    rows: list


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def shared():
    """Recorded outputs and real matrices, which are kept beside the repository."""
    folder = ROOT.parent / "shared"
    if not (folder / "recorded").is_dir():
        pytest.skip("the recorded cases and real matrices are not beside this checkout")
    return folder


@pytest.fixture
def executable():
    return str(Path(sys.executable).with_name("phi-run"))


@pytest.fixture
def launch(request):
    """Runs a Python script, forked from a warm process, unless this is a sweep or the test may set variables."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(PRELOADED)

    def run(command, folder):
        if SWEEP or "monkeypatch" in request.fixturenames:
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
            return done.returncode, done.stdout, done.stderr
        with tempfile.NamedTemporaryFile("r") as out, tempfile.NamedTemporaryFile("r") as err:
            names = {"command": command, "folder": folder, "streams": (out.name, err.name)}
            process = context.Process(target=exec, args=(FORKED, names))
            process.start()
            process.join(600)
            process.kill()
            return process.exitcode, out.read(), err.read()

    return run


@pytest.fixture
def phi(tmp_path, executable, launch):
    """Runs the command in a scratch folder. With `rows`, also reads back its --json."""

    def run(*words, rows=False):
        saved = tmp_path / "rows.json"
        saved.unlink(missing_ok=True)
        done = launch([executable, *map(str, words), *["--json", str(saved)] * rows], tmp_path)
        found = json.loads(saved.read_text())["results"] if saved.exists() else []
        return Ran(*done, found)

    return run


@pytest.fixture
def write(tmp_path):
    def make(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
        return path

    return make


@pytest.fixture
def mv_backend(write):
    """Writes a right mv backend, with `fault` run just before it returns `out`."""

    def make(fault="", name="mine.py", dtypes=("float32",)):
        write(name, MV_BACKEND.format(fault=textwrap.indent(textwrap.dedent(fault), "    "), dtypes=list(dtypes)))
        return name

    return make


@pytest.fixture
def mv_cases(write):
    """Writes a case file with one float32 case, named for its rows, for each count."""

    def make(*rows):
        cases = "".join(f"  - {{name: rows-{m}, inputs: {{x: {{shape: [{m}, 3]}}}}}}\n" for m in rows)
        write("cases.yaml", f"kernel: mv\ndtypes: [float32]\ncases:\n{cases}")
        return "cases.yaml"

    return make


@pytest.fixture
def cuda_extra():
    if find_spec("numba_cuda") is None:
        pytest.skip('the cuda extra is not installed: pip install ".[cuda]"')
