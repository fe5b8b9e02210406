"""From what `--backend` says to a Backend. Nothing is imported until it is asked for."""

import importlib
import importlib.util
import re
import sys
import traceback
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .errors import BackendUnavailable, Misspecified, Unavailable, UsageError, foreign_traceback, unknown
from .fresh import code_of, distrust_caches
from .protocol import Backend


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
ENTRY_POINTS = "phi_run.backends"
SANITIZERS = ("address", "undefined")
_COMPILED = re.compile(r"(.+\.(?:cc|cpp|cxx|cu|so))(?::([^/.]*))?", re.DOTALL)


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


def compiled_file(name: str) -> tuple[str, list[str]] | None:
    """The path and the sanitizers of a backend such as `mine.cc` or `mine.cc:address,undefined`."""
    found = _COMPILED.fullmatch(name)
    return (found[1], [] if found[2] is None else _sanitizers(found[2])) if found else None


def with_sanitizers(names: Sequence[str], text: str) -> list[str]:
    files = {name: compiled[0] for name in names if (compiled := compiled_file(name))}
    if not files:
        raise UsageError("--sanitize is for a C++ backend, such as --backend mine.cc")
    return [f"{files[name]}:{','.join(_sanitizers(text))}" if name in files else name for name in names]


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


def installed_names() -> list[str]:
    from importlib.metadata import entry_points

    return [*BUILT_IN, *sorted(entry_points(group=ENTRY_POINTS).names)]


def load_backend(name: str) -> Backend:
    """Load a built-in backend, an entry point or a file. Raises UsageError, or Unavailable, with the reason."""
    name = canonical(name)
    try:
        backend = _import_backend(name)
    except Unavailable as error:
        raise BackendUnavailable(name, str(error)) from None
    except Misspecified:
        raise
    except UsageError as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if _same_file(frame.filename, name)
        ]
        raise UsageError(f"{name}:{lines[-1]}: {error}" if lines else str(error)) from None
    except (Exception, SystemExit) as error:
        raise UsageError(f"backend {name} failed to load:\n{foreign_traceback(error)}") from None
    if not isinstance(backend, Backend):
        raise UsageError(f'{name} must define `backend = Backend("its-name")`, with Backend from phi_run.backends')
    return backend


def _same_file(filename: str, name: str) -> bool:
    return filename == str(Path(name).resolve())


def _import_backend(name: str) -> object:
    if compiled := compiled_file(name):
        if reason := missing_extra("phi"):
            raise Unavailable(reason)
        from .phi.loading import load_file

        return load_file(Path(compiled[0]), compiled[1])
    if is_file(name):
        return _import_file(Path(name))
    if entry := built_in(name):
        if reason := missing_extra(name):
            raise Unavailable(reason)
        return importlib.import_module(f".{entry.package}", __package__).load(name.partition(":")[2])
    from importlib.metadata import entry_points

    for point in entry_points(group=ENTRY_POINTS, name=name):
        distrust_caches()
        loaded = point.load()
        return getattr(loaded, "backend", loaded)
    files = [name + suffix for suffix in (".py", ".cc", ".so") if Path(name + suffix).is_file()]
    raise UsageError(unknown("backend", name, [*installed_names(), *files]))


def _import_file(path: Path) -> object:
    if not path.is_file():
        raise UsageError(f"there is no backend file {path}")
    path = path.resolve()
    # Numba's disk cache finds a function again through sys.modules, so the name must be the same in every run.
    module_name = f"phi_run_backend_{zlib.crc32(bytes(path)):08x}"
    spec = importlib.util.spec_from_file_location(module_name, path)
    assert spec and spec.loader
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(path.parent))
    distrust_caches()
    exec(code_of(str(path)), module.__dict__)
    return getattr(module, "backend", None)
