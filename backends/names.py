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


_COMPILED = re.compile(r"(.+\.(?:cc|cpp|cxx|cu|so)(?:\+.+?\.py)*)(?::([^/]*))?", re.DOTALL)
# A plus sign elsewhere is part of a path, as in c++/mine.cc.
_BETWEEN_FILES = re.compile(r"(?:(?<=\.c[cu]|\.so|\.py)|(?<=\.cpp|\.cxx))\+")
_CARDS = re.compile(r"(\w+:[^:]+):(\d+(?:[-,]\d+)+)(:.*)?")
_MOST_CARDS = 64


@dataclass(frozen=True)
class Compiled:
    """A backend such as `mine.cc:address,undefined`, `a.cu+b.cc:sim` or `ops.cc+specs.py:my_relu=relu`."""

    paths: tuple[Path, ...]
    sanitizers: tuple[str, ...] = ()
    emulated: bool = False
    #: Python files with specifications of the user's.
    specs: tuple[Path, ...] = ()
    #: Of custom operators and their arguments.
    renames: tuple[tuple[str, str], ...] = ()

    @property
    def flag(self) -> str:
        options = ",".join([*self.sanitizers, *["sim"] * self.emulated, *map("=".join, self.renames)])
        return "+".join(map(str, (*self.paths, *self.specs))) + f":{options}" * bool(options)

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
    files = list(dict.fromkeys(map(Path, _BETWEEN_FILES.split(found[1]))))
    specs, paths = (tuple(path for path in files if (path.suffix == ".py") == python) for python in (True, False))
    if paths[1:] and any(path.suffix == ".so" for path in paths):
        raise UsageError(f"{name}: a built library stands alone; join only .cc and .cu files with +")
    options = [] if found[2] is None else [each.strip() for each in found[2].split(",")]
    renames = tuple((old.strip(), new.strip()) for old, sign, new in (each.partition("=") for each in options) if sign)
    named, words = Compiled(paths, specs=specs, renames=renames), [each for each in options if "=" not in each]
    if not named.cuda:
        return replace(named, sanitizers=tuple(_sanitizers(",".join(words))) if words else ())
    for word in set(words) - {"sim"}:
        raise UsageError(f"a CUDA file takes only :sim, not :{word}; the emulator checks every access itself")
    return replace(named, emulated=bool(words))


def split_sanitizers(variant: str) -> tuple[str, tuple[str, ...]]:
    """Such as "npu:0" and ("address",), of "npu:0:address"."""
    device, _, last = variant.rpartition(":")
    return (device, tuple(_sanitizers(last))) if last.startswith(SANITIZERS) else (variant, ())


def sanitizers_of(name: str) -> tuple[str, ...]:
    if named := compiled_file(name):
        return named.sanitizers
    return split_sanitizers(name)[1] if name.startswith("phi:") else ()


def cards_of(name: str) -> list[str]:
    """The backend on each card of one such as `phi:npu:0-7` or `torch:cuda:0,2`, or else itself."""
    found = _CARDS.fullmatch(name)
    if not (found and built_in(name)):
        return [name]
    spans = [list(map(int, part.split("-"))) for part in found[2].split(",")]
    if any(len(span) > 2 or not 0 <= span[-1] - span[0] < _MOST_CARDS for span in spans):
        raise UsageError(f"{name}: give up to {_MOST_CARDS} cards as 0-7 or 0,2,4-5")
    numbers = sorted({number for span in spans for number in range(span[0], span[-1] + 1)})
    return [f"{found[1]}:{number}{found[3] or ''}" for number in numbers]


def with_sanitizers(names: Sequence[str], text: str) -> list[str]:
    found, suffix = [], ",".join(_sanitizers(text))
    for name in names:
        if (named := compiled_file(name)) and not named.cuda:
            name = replace(named, sanitizers=tuple(suffix.split(","))).flag
        elif name.startswith("phi:") and is_paddle_device(name):
            name = f"{split_sanitizers(name)[0]}:{suffix}"
        found.append(name)
    if not any(map(sanitizers_of, found)):
        raise UsageError("--sanitize is for a C++ backend or a plugin, such as --backend mine.cc or --backend phi:npu")
    return found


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
