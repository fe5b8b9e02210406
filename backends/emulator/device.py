"""The emulator as a device, and as the monitor of its own memory."""

import ctypes
import os
import re
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from ctypes import byref, c_bool, c_char_p, c_uint64
from functools import cache
from itertools import repeat
from operator import add
from pathlib import Path
from typing import Any

from ..addressed import Array
from ..device import Traffic
from ..errors import DeviceFault, TooLarge, Unavailable, Unsettled, Unsupported
from ..native.cache import built
from ..native.compiler import LIBRARY, Command, ask_compiler, compiler
from ..native.runtime import Gpu, card
from ..native.toolkit import toolkit
from ..scouting.sights import scouting

_SOURCE = Path(__file__).with_name("emulator.cc")
# A product and a sum must round apart unless the PTX fuses them. The rest lets 32 lanes become vector code.
_FLAGS = ("-O2", "-ftree-vectorize", "-march=native", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math")
# With versions of their own, its functions are never mistaken for those of a real runtime in the same process.
_LINKING = ("-Wl,-soname,libphi_run_emulator.so", "-Wl,--default-symver")
_FUNCTIONS = {
    "sample": ([c_bool], None),
    "begin": ([c_bool, c_bool, c_bool], None),
    "lend": ([c_uint64, c_uint64, c_char_p, c_bool, c_bool], None),
    "end": ([], None),
    "require_sure": ([c_uint64, c_uint64, c_char_p], None),
    "reach": ([c_uint64, ctypes.c_void_p], c_char_p),
    "take_stop": ([], c_char_p),
    "race": ([], c_char_p),
    "suspicion": ([], c_char_p),
    "take_traffic": ([c_bool], c_char_p),
    "instructions": ([], c_uint64),
}
_NOT_THE_USERS = re.compile(r"^\?|tmpxft_|/include/(c\+\+|crt|cccl)/|/cuda_runtime\.h")


class Emulator(Gpu):
    """There is one in a process; see `gpu`."""

    exclusive = False
    simulated = True

    def __init__(self) -> None:
        words = (*compiler(), *LIBRARY, *_FLAGS, "-isystem", str(toolkit().include), str(_SOURCE), *_LINKING)
        super().__init__(built(Command(_SOURCE, words, (ask_compiler("--version"),))))
        for name, (parameters, result) in _FUNCTIONS.items():
            function = getattr(self.cuda, f"emulator_{name}")
            function.argtypes, function.restype = parameters, result
        self.monitor = self
        #: In a monitored call, the addresses of each array by its name.
        self._lent: dict[str, tuple[int, int]] | None = None

    @property
    def architecture(self) -> str:
        return "compute_80"

    @property
    def instructions(self) -> int:
        """Of single threads, since the process began."""
        return self.cuda.emulator_instructions()

    def copier(self, nbytes: int) -> None:
        """The host's bandwidth says nothing about a GPU's."""

    def synchronize(self) -> None:
        # A monitored call's fault waits for its end, when the outputs have their names.
        if self._lent is None:
            stop = self.cuda.emulator_take_stop() or self.cuda.emulator_race()
            self.cuda.emulator_begin(False, False, False)
            if stop:
                raise _error(stop, {})

    def begin(self, contested: bool, swapped: bool, again: bool) -> None:
        self._lent = {}
        if self.counting:
            self.cuda.emulator_take_traffic(True)
        self.cuda.emulator_begin(contested, swapped, again)

    def lend(self, name: str, array: Array, written: bool, writable: bool) -> None:
        assert self._lent is not None
        self._lent[name] = span = self.span(array) or (array.address, array.address)
        self.cuda.emulator_lend(*span, name.encode(), written, not writable)

    def end(self, outputs: Mapping[str, Any]) -> DeviceFault | None:
        lent, self._lent, names = self._lent or {}, None, {}
        for name, span in ((name, span) for name, each in outputs.items() if (span := self.span(each))):
            self.cuda.emulator_require_sure(*span, name.encode())
            names |= {old: name for old, (low, high) in lent.items() if low <= span[0] < high and "#" in old}
        self.cuda.emulator_end()
        if stop := self.cuda.emulator_take_stop():
            raise _error(stop, names)
        if race := self.cuda.emulator_race():
            raise Unsettled(*_error(race, names).args)
        suspicion = self.cuda.emulator_suspicion()
        return suspicion and DeviceFault(*_error(suspicion, names).args)

    @contextmanager
    def sampling(self) -> Iterator[None]:
        self.cuda.emulator_sample(True)
        try:
            yield
        finally:
            self.cuda.emulator_sample(False)

    @contextmanager
    def counted(self) -> Iterator[dict[str, Traffic]]:
        lines: dict[str, Traffic] = {}
        self.counting = True
        try:
            yield lines
        finally:
            self.counting = False
            for row in os.fsdecode(self.cuda.emulator_take_traffic(False)).splitlines():
                *counts, place = row.split(" ", len(Traffic._fields))
                lines[place] = Traffic(*map(add, map(int, counts), lines.get(place, repeat(0))))

    def reach(self, array: Array) -> tuple[int, str]:
        nbytes = c_uint64()
        who = self.cuda.emulator_reach(array.address, byref(nbytes))
        return nbytes.value, who.decode(errors="replace")


def _error(stop: bytes, names: Mapping[str, str]) -> DeviceFault | Unsupported:
    """`names` are those that allocations have got as outputs."""
    kind, *lines, library, offset = os.fsdecode(stop).split("\n")
    words = re.sub(r"ctx\.empty #\d+", lambda old: names.get(old[0], "scratch memory"), " ".join(lines))
    if not kind:
        return (TooLarge if words.startswith("too large") else Unsupported)(words)
    place = _host_line(library, int(offset)) if library else ""
    return DeviceFault(f"{kind} at {place}", f"{place}: {words}") if place else DeviceFault(kind, words)


@cache
def _host_line(library: str, offset: int) -> str:
    """Of the call that returns to this offset."""
    with suppress(OSError):
        asked = subprocess.run(["addr2line", "-i", "-e", library, hex(offset - 1)], capture_output=True, text=True)
        for line in (line for line in asked.stdout.splitlines() if not _NOT_THE_USERS.search(line)):
            return Path(line.partition(" (discriminator")[0]).name
    return ""


@cache
def gpu(emulated: bool) -> Gpu:
    """The card if there is one and it is wanted, and otherwise the emulator."""
    if emulated:
        return Emulator()
    with suppress(Unavailable):
        if not scouting():
            return card()
    return gpu(True)
