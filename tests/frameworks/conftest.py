"""Each framework runs in a subprocess: it brings its own OpenMP runtime, and some of these tests crash it."""

import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import pytest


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
    """The environment in which Paddle has the plugin device `toy`."""
    paddle, folder = Path(needs("paddle")), tmp_path_factory.mktemp("toy")
    command = ["g++", "-std=c++17", "-shared", "-fPIC", "-w", "-DPADDLE_WITH_CUSTOM_DEVICE"]
    command += [f"-I{paddle}/include", f"-I{paddle}/include/third_party", Path(__file__).with_name("toy_device.cc")]
    subprocess.run([*command, paddle / "libs/libphi_core.so", "-o", folder / "libtoy.so"], check=True, timeout=600)
    return {"CUSTOM_DEVICE_ROOT": str(folder)}
