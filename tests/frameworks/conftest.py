"""Each framework runs in a subprocess: it brings its own OpenMP runtime, and some of these tests crash it."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples/device_plugin"
FAULTS = Path(__file__).with_name("faults.h")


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


def plant(source):
    text = source.read_text()
    for old, new in {
        "template <typename T>\nvoid Mv(": f'#include "{FAULTS}"\ntemplate <typename T>\nvoid Mv(',
        "  T* sums =": "  Keep(dev_ctx, rows);\n  T* sums =",
        "j < cols; ++j) sum +=": "j < cols - (sizeof(T) == 8); ++j) sum +=",
        "sums[i] = sum;\n    }": "if (rows != 7 || i != 4) sums[i] = sum;\n}\nSpoil(sums, vector, rows, cols);",
    }.items():
        assert old in text
        text = text.replace(old, new)
    source.write_text(text)


@pytest.fixture(scope="session")
def toy_device(needs, tmp_path_factory):
    """The environment in which Paddle has the example's plugin device, whose mv drops a column in float64.

    By its rows, mv has other faults: with 7 it leaves one unwritten, and faults.h has the rest.
    """
    needs("paddle")
    folder = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("toy"), dirs_exist_ok=True)
    source = folder / "toy_device.cc"
    plant(source)
    subprocess.run(["make", "-C", folder, f"PYTHON={sys.executable}"], check=True, timeout=600)
    return {"CUSTOM_DEVICE_ROOT": str(folder)}
