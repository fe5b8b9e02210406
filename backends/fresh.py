"""Keeps Python's and Numba's caches from serving an older version of a user's code.

A .pyc misses an edit of the same length within the same second. Numba's `cache=True` misses any edit to a function or
a constant in another file. Neither has a setting for that, so each is patched where a user's backend is loaded.
"""

import hashlib
import sys
import sysconfig
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from .scouting.sights import scouting

_NUMBA_CACHING = "numba.core.caching"
_STANDARD = sysconfig.get_path("stdlib")
#: A digest of each file of the user's, as it was when it was imported.
_imported: dict[str, str] = {}


def code_of(path: str) -> CodeType:
    source = Path(path).read_bytes()
    _imported[path] = hashlib.sha256(source).hexdigest()
    if scouting():
        from .scouting.python import instrumented

        source, first = instrumented(source, path)
        _imported[path] += f" with hooks from {first}"
    return compile(source, path, "exec", dont_inherit=True)


@cache
def distrust_caches() -> None:
    get_code, exec_module = SourceFileLoader.get_code, SourceFileLoader.exec_module

    def from_source(loader: SourceFileLoader, name: str) -> CodeType | None:
        path = Path(loader.path)
        installed = path.is_relative_to(_STANDARD) or {"site-packages", "dist-packages"}.intersection(path.parts)
        if scouting() and name.startswith("phi_run.backends.cpu."):
            return code_of(loader.path)
        return get_code(loader, name) if installed or name.startswith("phi_run.") else code_of(loader.path)

    def watched(loader: SourceFileLoader, module: ModuleType) -> None:
        exec_module(loader, module)
        if module.__name__ == _NUMBA_CACHING:
            _key_by_sources(module)
        if module.__name__ == "triton.runtime.interpreter" and scouting():
            from .scouting.interpreted import watch_interpreter

            watch_interpreter(module)

    SourceFileLoader.get_code, SourceFileLoader.exec_module = from_source, watched  # type: ignore
    if _NUMBA_CACHING in sys.modules:
        _key_by_sources(sys.modules[_NUMBA_CACHING])


def _key_by_sources(caching: Any) -> None:
    key = caching.Cache._index_key
    caching.Cache._index_key = lambda *arguments: (*key(*arguments), *sorted(_imported.items()))
