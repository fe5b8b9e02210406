import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest


@pytest.fixture
def cuda_extra():
    if find_spec("numba_cuda") is None:
        pytest.skip('the cuda extra is not installed: pip install ".[cuda]"')


@pytest.fixture
def script():
    """Runs a script of this folder and reads its JSON. Numba takes the GPU or the simulator for a whole process."""

    def run(name, *arguments):
        command = [sys.executable, Path(__file__).with_name(name), *arguments]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run
