"""What a --backend names, as far as that can be told without loading it."""

import importlib.util
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .errors import UsageError, unknown


@dataclass(frozen=True)
class BuiltIn:
    """A subpackage whose `load(variant)` returns the Backend; `variant` is what follows the colon, or ""."""

    package: str
    #: The module that it needs, and the name of the extra that installs it.
    needs: str | None = None
    #: A framework takes any `:DEVICE`, and is slow to import.
    framework: bool = False


BUILT_IN = {
    "cpu": BuiltIn("cpu"),
    "cpu:full": BuiltIn("cpu"),
    "cpu:numpy": BuiltIn("numpy"),
    "cuda": BuiltIn("cuda"),
    "cuda:exact": BuiltIn("cuda"),
    "cuda:sim": BuiltIn("cuda"),
    "paddle": BuiltIn("paddle", needs="paddle", framework=True),
    "phi": BuiltIn("phi", needs="paddle", framework=True),
    "torch": BuiltIn("torch", needs="torch", framework=True),
}


SANITIZERS = ("address", "undefined")


_COMPILED = re.compile(r"(.+\.(?:cc|cpp|cxx|cu|so))(?::([^/.]*))?", re.DOTALL)
# A plus sign elsewhere is part of a path, as in c++/mine.cc.
_BETWEEN_FILES = re.compile(r"(?:(?<=\.c[cu])|(?<=\.cpp|\.cxx)|(?<=\.so))\+")


@dataclass(frozen=True)
class Compiled:
    """A backend such as `mine.cc:address,undefined` or `a.cu+b.cc:sim`."""

    paths: tuple[Path, ...]
    sanitizers: tuple[str, ...] = ()
    emulated: bool = False

    @property
    def cuda(self) -> bool:
        return any(path.suffix == ".cu" for path in self.paths)


def canonical(name: str) -> str:
    """One spelling for each backend: `paddle:cpu` is `paddle`."""
    base, _, device = name.partition(":")
    return base if device == "cpu" and base in BUILT_IN and BUILT_IN[base].framework else name


def built_in(name: str) -> BuiltIn | None:
    family = BUILT_IN.get(name.partition(":")[0])
    return family if family and family.framework else BUILT_IN.get(name)


def is_paddle_device(name: str) -> bool:
    """Whether it is such as `phi:npu`, whose kernels are a plugin's or a vendor's."""
    base, _, device = canonical(name).partition(":")
    return base in ("phi", "paddle") and bool(device)


def is_file(name: str) -> bool:
    return name.endswith(".py") or compiled_file(name) is not None


def compiled_file(name: str) -> Compiled | None:
    if not (found := _COMPILED.fullmatch(name)):
        return None
    named = Compiled(tuple(dict.fromkeys(map(Path, _BETWEEN_FILES.split(found[1])))))
    if named.paths[1:] and any(path.suffix == ".so" for path in named.paths):
        raise UsageError(f"{name}: a built library stands alone; join only .cc and .cu files with +")
    if found[2] is None:
        return named
    if not named.cuda:
        return replace(named, sanitizers=tuple(_sanitizers(found[2])))
    if found[2] != "sim":
        raise UsageError(f"a CUDA file takes only :sim, not :{found[2]}; the emulator checks every access itself")
    return replace(named, emulated=True)


def with_sanitizers(names: Sequence[str], text: str) -> list[str]:
    files = {name: each for name in names if (each := compiled_file(name)) and not each.cuda}
    if not files:
        raise UsageError("--sanitize is for a C++ backend, such as --backend mine.cc")
    suffix = ",".join(_sanitizers(text))
    return [f"{'+'.join(map(str, files[name].paths))}:{suffix}" if name in files else name for name in names]


def _sanitizers(text: str) -> list[str]:
    names = {each.strip() for each in text.split(",")}
    for name in names - set(SANITIZERS):
        raise UsageError(unknown("sanitizer", name, SANITIZERS))
    return sorted(names)


def missing_extra(name: str) -> str | None:
    """Why a built-in backend cannot be imported, found without importing it."""
    entry = built_in(name)
    if entry and entry.needs and importlib.util.find_spec(entry.needs) is None:
        return f'{entry.needs} is not installed; in a clone of phi-run, pip install ".[{entry.needs}]"'
    return None
