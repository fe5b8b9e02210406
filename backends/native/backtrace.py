"""Where in compiled code a worker crashed."""

import ctypes
import re
import subprocess
from contextlib import suppress
from functools import cache
from itertools import dropwhile, takewhile
from pathlib import Path

from .cache import built
from .compiler import LIBRARY, Command, ask_compiler, compiler, demangled

_SOURCE = Path(__file__).with_name("backtrace.cc")
_FRAME = re.compile(r"\nnative frame\t(.*)\t(\w+)\t(.*)\n")
# Where the harness calls the kernel, and where the C library raises a signal.
_CALLER, _RAISER = re.compile(r"/shim-\w+/|/libffi|/_ctypes"), re.compile(r"/lib(c|stdc\+\+|gcc_s)\.so")
# A larger library is a framework's, which has no lines and takes seconds to search for them.
_SEARCHED_BYTES = 64 << 20
_BRACKETED = re.compile(r"<[^<>]*>|\([^()]*\)")
_FRAMES_SHOWN = 12


@cache
def install() -> None:
    words = (*compiler(), *LIBRARY, "-O1", str(_SOURCE))
    ctypes.CDLL(str(built(Command(_SOURCE, words, (ask_compiler("--version"),)), quietly=True))).install()


def split(printed: str) -> tuple[str, str]:
    """What a dead worker printed but for its native frames, and those in words, from the innermost."""
    frames = takewhile(lambda frame: not _CALLER.search(frame[0]), _FRAME.findall(printed))
    lines = [line for frame in dropwhile(lambda frame: _RAISER.search(frame[0]), frames) for line in _lines(*frame)]
    shown = "".join(f"\n  {line}" for line in list(dict.fromkeys(lines))[:_FRAMES_SHOWN])
    return _FRAME.sub("", printed), shown and f"Native stack (most recent call first):{shown}"


@cache
def _lines(library: str, offset: str, symbol: str) -> list[str]:
    """Several, where calls were inlined."""
    places: list[str] = []
    with suppress(OSError):
        if Path(library).stat().st_size < _SEARCHED_BYTES:
            words = ["addr2line", "--functions", "--inlines", "--demangle", "-e", library, offset]
            places = subprocess.run(words, capture_output=True, text=True, errors="replace").stdout.splitlines()
    found = list(zip(places[::2], places[1::2], strict=False))
    if placed := [f"{_short(name)} at {Path(place.split(' (')[0]).name}" for name, place in found if "?" not in place]:
        return placed
    name = demangled(symbol).strip() or next((name for name, _ in found if name != "??"), f"+{offset}")
    return [f"{_short(name)} in {Path(library).name}"]


def _short(name: str) -> str:
    while (shorter := _BRACKETED.sub("", name)) != name:
        name = shorter
    return (name.removesuffix(" const").split() or ["?"])[-1].removeprefix("::")
