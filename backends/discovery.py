"""From what `--backend` says to a Backend. Nothing is imported until it is asked for."""

import importlib
import importlib.util
import sys
import traceback
import zlib
from collections.abc import Sequence
from pathlib import Path

from .errors import BackendUnavailable, Misspecified, Unavailable, UsageError, foreign_traceback, unknown
from .fresh import code_of, distrust_caches
from .names import BUILT_IN, built_in, canonical, cards_of, compiled_file, is_file, missing_extra
from .protocol import Backend
from .scouting.sights import scouting

ENTRY_POINTS = "phi_run.backends"


def installed_names() -> list[str]:
    from importlib.metadata import entry_points

    return [*BUILT_IN, *sorted(entry_points(group=ENTRY_POINTS).names)]


def load_backend(name: str) -> Backend:
    """Load a built-in backend, an entry point or a file. Raises UsageError, or Unavailable, with the reason."""
    name = cards_of(canonical(name))[0]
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
        from .phi.loading import load_files

        return load_files(compiled, [spec for path in compiled.specs for spec in _specs_in(path)])
    if is_file(name):
        return getattr(_import_file(Path(name)), "backend", None)
    if entry := built_in(name):
        if reason := missing_extra(name):
            raise Unavailable(reason)
        if scouting():
            distrust_caches()
        return importlib.import_module(f".{entry.package}", __package__).load(name.partition(":")[2])
    from importlib.metadata import entry_points

    for point in entry_points(group=ENTRY_POINTS, name=name):
        distrust_caches()
        loaded = point.load()
        return getattr(loaded, "backend", loaded)
    files = [name + suffix for suffix in (".py", ".cc", ".cu", ".so") if Path(name + suffix).is_file()]
    raise UsageError(unknown("backend", name, [*installed_names(), *files]))


def _specs_in(path: Path) -> Sequence[object]:
    """Those of the file's backend, or else those that it defines."""
    names = vars(_import_file(path))
    found = getattr(names.get("backend"), "specs", ()) or [
        each for each in names.values() if hasattr(each, "prototype")
    ]
    if not found:
        raise UsageError(f"{path} has no specification; `phi-run new kernel NAME` writes one")
    return found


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
    return module
