"""Which build of a backend a run is of: a digest of its own code, wherever that lies."""

import hashlib
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

from ... import backends
from ...backends.discovery import ENTRY_POINTS
from ...backends.names import built_in, compiled_file, is_file, is_paddle_device
from ..workers.messages import Sources
from ..workers.session import Target
from ..workers.sources import FILE, digest

_DIGITS = 12
_CODE = re.compile(r".*\.(py|cc|cu|h|so(\.\d+)*)")
_INCLUDE = re.compile(rb'(?m)^\s*#\s*include\s*"([^"\0]+)"')
#: A Python backend may compile such a file into a temporary folder, or load it only when a kernel is called.
_QUOTED = re.compile(rb"""["']([\w./-]+\.(?:c|cc|cpp|cxx|cu|so))["']""")
#: Drivers, toolkits and Python itself, which differ between two machines that have the same build.
_MACHINE = ("/usr", "/opt", "/etc", "/nix", f"{sys.prefix}/lib", f"{sys.base_prefix}/lib")
#: What phi-run compiles has this machine's paths in it, so its sources count instead.
_CACHED = "/phi-run/builds/"
#: Their kernels are in Paddle's wheel, and not in a plugin.
_PADDLE_DEVICES = ("gpu", "xpu", "ipu")
_OURS = Path(backends.__file__).parent


def builds_of(targets: Iterable[Target]) -> dict[str, str]:
    """By label. Ask before any kernel has run, or the answer would depend on which were selected."""
    found = {target.label: build_of(target.flag, target.worker.ask(Sources())) for target in targets}
    return {label: build for label, build in found.items() if build}


def build_of(flag: str, sources: Iterable[str]) -> str:
    """`sources` are the names in a worker's answer to Sources. Empty where no code of the backend is found."""
    paths = (Path(name.removeprefix(FILE)).resolve() for name in sources if name.startswith(FILE))
    loaded = [path for path in paths if _CACHED not in str(path)]
    entry, words = built_in(flag), []
    if compiled := compiled_file(flag):
        files = _with_named(compiled.paths) | _own(loaded, compiled.paths[0].parent)
        words = [word for word in os.environ.get("CXXFLAGS", "").split() if "/" not in word]
    elif is_file(flag):
        files = _with_named(_own(loaded, Path(flag).parent))
    elif is_paddle_device(flag) and flag.split(":")[1] not in _PADDLE_DEVICES and (plugins := _plugin_folder()):
        files = set(plugins.glob("*.so")) | _own(loaded, plugins)
    elif entry and entry.needs:
        files, words = set(), list(_wheel_libraries(entry.needs))
    elif entry:
        files = _code_in(_OURS / entry.package)
    else:
        modules = (point.module.partition(".")[0] for point in entry_points(group=ENTRY_POINTS, name=flag))
        files = {file for module in modules for place in _places(module) for file in _code_in(place)} | _own(loaded)
    parts = [*sorted(set(_contents(files))), *words]
    return digest(parts)[:_DIGITS] if parts else ""


def _own(loaded: Iterable[Path], home: Path | None = None) -> set[Path]:
    """A backend may itself lie in such a place as /opt, and then what is in its `home` folder counts."""
    home = home and home.resolve()

    def is_foreign(path: Path, place: str) -> bool:
        return path.is_relative_to(place) and not (home and home.is_relative_to(place) and path.is_relative_to(home))

    return {path for path in loaded if not any(is_foreign(path, place) for place in _MACHINE)}


def _with_named(paths: Iterable[Path]) -> set[Path]:
    """These files, and the sources and libraries that they name by a path from their own folder."""
    found, waiting = set(), list(paths)
    while waiting:
        if os.path.isfile(path := waiting.pop()) and (path := path.resolve()) not in found:
            found.add(path)
            pattern = _QUOTED if path.suffix == ".py" else _INCLUDE
            names = () if ".so" in path.suffixes else pattern.findall(path.read_bytes())
            waiting += [path.parent / os.fsdecode(name) for name in names]
    return found


def _plugin_folder() -> Path | None:
    """Where Paddle looks for plugins."""
    if folder := os.environ.get("CUSTOM_DEVICE_ROOT"):
        return Path(folder)
    return next((place.with_name("paddle_custom_device") for place in _places("paddle")), None)


def _places(module: str) -> list[Path]:
    """The folders of a top-level package, or the file of a module, found without importing it."""
    spec = find_spec(module)
    return [Path(each) for each in (spec.submodule_search_locations or [spec.origin]) if each] if spec else []


def _code_in(place: Path) -> set[Path]:
    return {path for path in (place, *place.rglob("*")) if _CODE.fullmatch(path.name)}


def _wheel_libraries(package: str) -> Iterator[str]:
    """A wheel lists a digest of each of its files, which saves reading gigabytes."""
    for record in (each for place in _places(package) for each in place.parent.glob(f"{package}*.dist-info/RECORD")):
        lines = record.read_text("utf-8", "replace").splitlines()
        yield from sorted(line for line in lines if line.startswith(f"{package}/") and ".so" in line)


def _contents(files: Iterable[Path]) -> Iterator[str]:
    for path in files:
        with suppress(OSError), path.open("rb") as file:
            yield hashlib.file_digest(file, "sha256").hexdigest()
