"""Device code, which the emulator watches as it runs."""

import ctypes
import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from ..emulator.device import gpu
from .sights import OBSERVERS, Compared, Line, Sight, own_path, scouting

_FILE = re.compile(rb'\.file\s+(\d+) "(.*?)"')
# A line counts if an instruction follows it, and not only another line.
_LOC = re.compile(rb"\.loc\s+(\d+) (\d+) .*\n(?=(?:\s*\$\w+:)*\s*[a-z@{])")


class Emulated:
    def __init__(self) -> None:
        self._take = gpu(True).cuda.emulator_take_sight
        self._take.restype = ctypes.c_char_p
        self._take()
        self._lines: set[Line] = set()
        OBSERVERS.append(self)

    def add(self, compiled: Path) -> None:
        """An object holds its PTX as text, with kernels that may never be launched."""
        text = compiled.read_bytes()
        files = {number: own_path(os.fsdecode(path)) for number, path in _FILE.findall(text)}
        self._lines |= {(path, int(line)) for file, line in _LOC.findall(text) if (path := files.get(file))}

    def lines(self) -> set[Line]:
        return self._lines

    def take(self, sight: Sight) -> None:
        for row in os.fsdecode(self._take()).splitlines():
            key, outcomes, a, b, number, path = row.split(" ", 5)
            line = own_path(path) or path, int(number)
            if key != "0":
                sight.compared[line, int(key)] = Compared(int(outcomes), float(a), float(b))
            elif own_path(path):
                sight.lines.add(line)


_emulated = cache(Emulated)


def watch_device(objects: Iterable[Path]) -> None:
    for each in objects if scouting() else ():
        _emulated().add(each)
