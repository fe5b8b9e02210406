"""Finds nvcc, and the headers and libraries that go with it."""

import importlib.util
import re
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ..errors import Unavailable
from .compiler import variable

INSTALL = 'in a clone of phi-run, pip install ".[cuda]"'


@dataclass(frozen=True)
class Toolkit:
    nvcc: tuple[str, ...]
    version: str
    include: Path
    #: The folder of the toolkit's libraries, and then those of NVIDIA's Python packages.
    libraries: tuple[Path, ...]

    def library(self, name: str) -> Path | None:
        found = (path for folder in self.libraries for path in sorted(folder.glob(f"lib{name}.so*")))
        return next(found, None)


def packaged(part: str) -> list[Path]:
    """Such as the `include` folder of each of NVIDIA's Python packages."""
    spec = importlib.util.find_spec("nvidia")
    roots = spec.submodule_search_locations or () if spec else ()
    return [path for root in roots for path in sorted(Path(root).glob(f"*/{part}"))]


@cache
def toolkit() -> Toolkit:
    """NVCC names it. Otherwise it is the one that pip installed, or the one on the PATH."""
    words = variable("NVCC") or [str(next(iter(packaged("bin/nvcc")), "nvcc"))]
    if not shutil.which(words[0]):
        raise Unavailable(f"it needs nvcc, and there is no {words[0]}; {INSTALL}, or set NVCC")
    plan = _printed(*words, "--dryrun", "-E", "-x", "cu", "/dev/null")
    include = re.search(r'INCLUDES="-I([^"]+)"', plan)
    if not include or not Path(include[1], "cuda_runtime_api.h").is_file():
        raise Unavailable(f"{words[0]} has no CUDA headers beside it; {INSTALL}, or set NVCC")
    folder = Path(include[1]).resolve()
    libraries = folder.with_name("lib"), folder.with_name("lib64"), *packaged("lib")
    return Toolkit(tuple(words), _printed(*words, "--version"), folder, libraries)


def _printed(*words: str) -> str:
    return subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout
