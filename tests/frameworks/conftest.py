"""Each framework runs in a subprocess: it brings its own OpenMP runtime, and some of these tests crash it."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples/device_plugin"


@pytest.fixture(scope="session")
def needs():
    """`needs("torch")` is that package's folder, or skips the test where it is not installed."""

    def find(framework):
        spec = importlib.util.find_spec(framework)
        if spec is None:
            pytest.skip(f'{framework} is not installed: pip install ".[{framework}]"')
        return spec.submodule_search_locations[0]

    return find


@pytest.fixture(scope="session")
def python_with(needs):
    """`python_with("torch", *arguments)` runs Python, where that framework is installed."""

    def run(framework, *arguments, env=None):
        needs(framework)
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, timeout=600, env=os.environ | (env or {}))

    return run


@pytest.fixture(scope="session")
def toy_device(needs, tmp_path_factory):
    """The environment in which Paddle has the example's plugin device, with float64 mv made to drop a column."""
    needs("paddle")
    folder = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("toy"), dirs_exist_ok=True)
    source = folder / "toy_device.cc"
    source.write_text(source.read_text().replace("j < cols; ++j) sum +=", "j < cols - (sizeof(T) == 8); ++j) sum +="))
    subprocess.run(["make", "-C", folder, f"PYTHON={sys.executable}"], check=True, timeout=600)
    return {"CUSTOM_DEVICE_ROOT": str(folder)}
