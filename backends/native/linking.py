"""Links CUDA objects to a device's runtime, with a stub for each symbol that would be left undefined."""

import ctypes
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..scouting.native import hook_libraries
from .cache import built, run, written
from .compiler import LIBRARY, Command, compiler, demangled
from .nvcc import Object
from .runtime import Gpu
from .toolkit import toolkit
from .vendors import vendor_of

_HEADER = Path(__file__).with_name("stubs.h")
_NVIDIAS = re.compile(r"(_*cuda|cu[a-z]*|nccl|nvrtc|nvjpeg)[A-Z]")


@dataclass(frozen=True)
class Symbols:
    defined: set[str]
    #: By the linker's name of each, the one in the source.
    undefined: dict[str, str]


def symbols_of(objects: Sequence[Object]) -> Symbols:
    command = objects[0].unit.command
    listed = run(command, ["nm", "--extern-only", "--format=posix", *(each.path for each in objects)]).stdout
    rows = [row[:2] for line in listed.decode(errors="replace").splitlines() if len(row := line.split()) > 1]
    defined = {name for name, kind in rows if kind not in "Uvw"}
    undefined = sorted({name for name, kind in rows if kind == "U"} - defined)
    plain = demangled("\n".join(undefined)).splitlines()
    return Symbols(defined, dict(zip(undefined, plain, strict=True)))


def stub(macro: str, *arguments: object) -> str:
    return f"{macro}({', '.join(map(json.dumps, arguments))})"


def lacking(name: str, device: Gpu) -> str:
    """Why a call of this function of NVIDIA's is a skip."""
    vendor = vendor_of(name)
    if not device.simulated:
        return f"it calls {name}, whose library was not found" + (f"; pip install {vendor.package}" if vendor else "")
    return f"it calls {name}{f' of {vendor.title}' if vendor else ''}, which the emulator lacks"


def libraries_for(objects: Sequence[Object], device: Gpu) -> list[Path]:
    """The runtime, and on a card each vendor library whose real header was included."""
    names = {name for each in objects for name in each.vendors if not device.simulated}
    found = (toolkit().library(name) for name in sorted(names | ({"cublasLt"} if "cublas" in names else set())))
    return [device.library, *filter(None, found)]


def exports(libraries: Iterable[Path], symbol: str) -> bool:
    return any(hasattr(ctypes.CDLL(str(each)), symbol) for each in libraries)


def lacking_functions(undefined: Iterable[str], libraries: Sequence[Path]) -> list[str]:
    return [name for name in undefined if _NVIDIAS.match(name) and not exports(libraries, name)]


def linked(objects: Sequence[Object], libraries: Sequence[Path], stubs: Sequence[str], flags: Sequence[str]) -> Path:
    """`stubs` are lines of C++, which may use stubs.h."""
    lines = [f'#include "{_HEADER}"', "const char* phi_run_lacking;", *stubs, ""]
    source = written("stubs", {"stubs.cc": "\n".join(lines)}) / "stubs.cc"
    found = [word for each in libraries for word in (str(each), f"-Wl,-rpath,{each.parent}")]
    words = (*compiler(), *LIBRARY, "-O1", str(source), "-Wl,--no-as-needed", *found, *hook_libraries(), *flags)
    first = objects[0].unit.command
    return built(Command(first.source, words, first.versions), [each.path for each in objects], quietly=True)
