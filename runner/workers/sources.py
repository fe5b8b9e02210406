"""Digests of the code that a worker has loaded, by which a resumed run knows that its backend is the same."""

import hashlib
import os
import re
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from ...backends.names import compiled_file
from ...backends.protocol import Backend
from ...cases import SHIPPED

#: How the name of an entry for one file starts. Its path follows.
FILE = "the file "
STAGES = tuple(f"{SHIPPED.with_name(name)}/" for name in ("backends", "cases", "conformance", "reports", "runner"))
# Hashing this takes a fifth of a second. A larger file is known by its size and its time.
_HASHED_BYTES = 64 << 20
_INSTALLED = re.compile(r"/(?:site|dist)-packages/([^/.]+)")
_SYSTEM = ("/usr/lib", "/lib")
_STANDARD = tuple(f"{sysconfig.get_path(name)}/" for name in ("stdlib", "platstdlib"))
_LIBRARY = re.compile(r" r-xp \S+ \S+ \S+ +(/.*)")


def digest(parts: Iterable[object]) -> str:
    return hashlib.sha256(ascii(list(parts)).encode()).hexdigest()[:16]


def _age(path: str | Path) -> str:
    status = os.stat(path)
    return f"{status.st_size} {status.st_mtime_ns}"


def stamp(path: str | Path) -> str:
    if os.path.getsize(path) > _HASHED_BYTES:
        return _age(path)
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()[:16]


_first_stamp = cache(stamp)


def _libraries() -> set[str]:
    """Only Linux lists them."""
    with suppress(OSError):
        return set(_LIBRARY.findall(os.fsdecode(Path("/proc/self/maps").read_bytes()))) - {
            os.readlink("/proc/self/exe")
        }
    return set()


def _modules() -> set[str]:
    modules = (module for name, module in list(sys.modules.items()) if not name.endswith("main__"))
    return {file for module in modules if isinstance(file := getattr(module, "__dict__", {}).get("__file__"), str)}


def own_sources(flag: str) -> dict[str, str]:
    """Of each module and library that is neither installed nor phi-run's."""
    found, compiled = {}, compiled_file(flag)
    for file in {*_modules(), *_libraries(), *map(str, (*compiled.paths, *compiled.specs) if compiled else ())}:
        if not (file.startswith((*STAGES, *_SYSTEM, *_STANDARD)) or _INSTALLED.search(file)):
            with suppress(OSError):
                found[FILE + os.path.relpath(file)] = _first_stamp(file)
    return found


def installed_sources(backend: Backend) -> dict[str, str]:
    """Of the compiled libraries of each package, and of the modules of those that hold the backend's kernels."""
    holders = {str(getattr(each.function, "__module__", "")).partition(".")[0] for each in backend.kernels.values()}
    modules = (file for file in _modules() if (package := _INSTALLED.search(file)) and package[1] in holders)
    ages: dict[str, list[str]] = defaultdict(list)
    for file in sorted(file for file in {*modules, *_libraries()} if not file.startswith(STAGES)):
        with suppress(OSError):
            if package := _INSTALLED.search(file):
                ages[f"the package {package[1]}"].append(_age(file))
            elif file.startswith(_SYSTEM) and not file.startswith(_STANDARD):
                ages[f"the library {os.path.basename(file)}"].append(_age(file))
    return {name: digest(each) for name, each in ages.items()}
