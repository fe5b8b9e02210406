"""Host code under the compiler's instrumentation: from the addresses that ran to lines and comparisons."""

import ctypes
import os
import pickle
import re
import subprocess
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from ..errors import Unavailable
from ..native.cache import Shelf, built
from ..native.compiler import LIBRARY, Command, ask_compiler, compiler
from .sights import OBSERVERS, Compared, Line, Sight, own_path, scouting

_SOURCE = Path(__file__).with_name("hooks.cc")
_CODE = re.compile(rb"(?m)^(?:([0-9a-f]+) <.*>:$| +([0-9a-f]+):\s+(?:call|bl)\w*\s.*<__sanitizer_cov_trace_(\w+))")
_ROW = re.compile(rb"(?m)^(?:(?:CU: )?(\S.*?):(?:\[\+\+\])?$|(.+?) +(\d+|-) +0x([0-9a-f]+)\b)")
# PHI's kernels keep their thresholds in headers, and std::min has those of many more.
_STEERING = re.compile(r"/paddle/phi/kernels/|/stl_algobase\.h$")


def host_flags() -> list[str]:
    """With no optimisation, each condition of `a && b` and each line has code of its own."""
    return ["-O0", "-g1", "-gdwarf-4", "-fsanitize-coverage=trace-pc", "-fsanitize-coverage=trace-cmp"] * scouting()


def hook_libraries() -> list[str]:
    return [str(_hooks())] if scouting() else []


@cache
def _hooks() -> Path:
    return built(Command(_SOURCE, (*compiler(), *LIBRARY, "-O2", str(_SOURCE)), (ask_compiler("--version"),)), (), True)


@dataclass
class Places:
    """Of one library, by the address of each call of a hook."""

    blocks: dict[int, set[Line]] = field(default_factory=lambda: defaultdict(set))
    comparisons: dict[int, Line] = field(default_factory=dict)
    #: Of all those calls, in order.
    calls: list[int] = field(default_factory=list)


def _output(*words: str | Path) -> bytes:
    try:
        return subprocess.run(words, capture_output=True, check=True, env=os.environ | {"LC_ALL": "C"}).stdout
    except (OSError, subprocess.CalledProcessError):
        raise Unavailable(f"it needs GNU's {words[0]}; apt-get install binutils") from None


def _rows(library: Path) -> Iterator[tuple[int, str, int]]:
    """The line table: an address, and the file and line of the code that starts there."""
    paths: dict[bytes, str] = {}
    for heading, name, number, address in _ROW.findall(_output("readelf", "-W", "--debug-dump=decodedline", library)):
        if heading:
            paths[os.path.basename(heading)] = os.fsdecode(heading)
        elif number != b"-" and int(address, 16):
            yield int(address, 16), paths.get(os.path.basename(name), ""), int(number)


def _places(library: Path) -> Places:
    places, starts, comparisons = Places(), {}, []
    for function, address, hook in _CODE.findall(_output("objdump", "-d", "--no-show-raw-insn", library)):
        at = int(function or address, 16)
        places.calls += [at] * bool(hook)
        if hook in (b"", b"pc"):
            starts[at] = bool(hook)
        else:
            comparisons.append(at)
    rows, ordered = sorted(_rows(library)), sorted(starts)
    for address, path, number in rows:
        # What comes before a function's first block only saves its arguments.
        if (own := own_path(path)) and starts[block := ordered[bisect_right(ordered, address) - 1]]:
            places.blocks[block].add((own, number))
    addresses = [address for address, *_ in rows]
    for address in comparisons:
        _, path, number = rows[bisect_right(addresses, address) - 1]
        if own_path(path) or _STEERING.search(path):
            places.comparisons[address] = own_path(path) or path, number
    places.blocks, places.calls = dict(places.blocks), sorted(places.calls)
    return places


class Native:
    """All the libraries of a process, since they share the hooks."""

    def __init__(self) -> None:
        self._take = ctypes.CDLL(str(_hooks())).phi_run_take
        self._take.restype = ctypes.POINTER(ctypes.c_double)
        self._libraries: list[tuple[int, Places]] = []
        self._where = cache(self._place_of)
        OBSERVERS.append(self)

    def add(self, library: Path) -> None:
        with Shelf(Command(Path("places"), (library.name,), (Path(__file__).read_text("utf-8"),))) as shelf:
            kept = shelf.compiled("", lambda: "places", lambda to, _: to.write_bytes(pickle.dumps(_places(library))))
        # The first word of the loader's record is what it added to each address.
        base = ctypes.c_size_t.from_address(ctypes.CDLL(str(library))._handle).value
        self._libraries = sorted([*self._libraries, (base, pickle.loads(kept.read_bytes()))], key=lambda each: -each[0])

    def lines(self) -> set[Line]:
        return {line for _, places in self._libraries for lines in places.blocks.values() for line in lines}

    def _place_of(self, returned_to: float) -> tuple[set[Line], Line | None, int]:
        for base, places in (each for each in self._libraries if each[0] < returned_to):
            call = places.calls[bisect_left(places.calls, returned_to - base) - 1]
            return places.blocks.get(call, set()), places.comparisons.get(call), call
        return set(), None, 0

    def take(self, sight: Sight) -> None:
        size = ctypes.c_size_t()
        first = self._take(ctypes.byref(size))
        for address, label, outcomes, a, b in np.ctypeslib.as_array(first, (size.value, 5)).tolist() if size else ():
            lines, line, call = self._where(address)
            sight.lines |= lines
            if line:
                sight.compared[line, call << 8 | int(label)] = Compared(int(outcomes), a, b)


_native = cache(Native)


def watch(library: Path) -> None:
    """For a library that is loaded, and was built with `host_flags`."""
    if scouting():
        _native().add(library)
