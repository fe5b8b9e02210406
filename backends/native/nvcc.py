"""Compiles one file with nvcc. The object holds its PTX as text, which is what the emulator runs."""

import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..errors import UsageError
from ..scouting.native import host_flags
from ..scouting.sights import scouting
from .cache import Shelf, digest, once_a_run, run, written
from .compiler import Command, ask_compiler, compiler, variable
from .toolkit import packaged, toolkit
from .vendors import VENDORS, WRITTEN, Vendor, stand_ins

_FLAGS = ("-std=c++17", "--no-compress", "-lineinfo", "--expt-relaxed-constexpr", "--extended-lambda", "-w")
_ARCHITECTURE = re.compile(r"--?(arch|gencode|gpu-architecture|generate-code)\b")
_DEPENDENCY = re.compile(r"(?:\\ |[^\s\\])+")
# PHI's headers bring some of CUB's and Thrust's into every file.
_OWN_KERNEL = re.compile(rb"\.entry (?!_ZN3cub|_ZN6thrust)")


@dataclass(frozen=True)
class Unit:
    """A file, and all that it is compiled with."""

    source: Path
    flags: Sequence[str]
    #: Such as "compute_80", unless the flags or NVCCFLAGS name one.
    architecture: str
    #: It is the user's, so a scout instruments it.
    own: bool = True

    @property
    def command(self) -> Command:
        kit, given = toolkit(), [*self.flags, *variable("NVCCFLAGS")]
        target = [] if any(map(_ARCHITECTURE.match, given)) else [f"-arch={self.architecture}"]
        # The emulator's times do not count, and its builds should be short. -g1 gives the line of a launch.
        host = f"-fPIC,-g1,{'-O3' if self.architecture.startswith('sm') else '-O1'}"
        # NVIDIA's packages bring real headers, which go before the stand-ins.
        late = map(after, (*packaged("include"), WRITTEN))
        words = [*kit.nvcc, "-ccbin", compiler()[-1], *_FLAGS, *target, "-Xcompiler", host, *late, *given]
        if self.own and scouting():
            # As on the host, so that no condition is merged with another.
            words += ["-G", "-Xcompiler", ",".join(host_flags())]
        if self.source.suffix != ".cu":
            # CUB takes that macro to mean that there is device code.
            words += ["-x", "c++", "-Xcompiler=-Xpreprocessor,-U__NVCC__"]
        return Command(self.source, (*words, str(self.source)), (kit.version, ask_compiler("--version")))


@dataclass(frozen=True)
class Object:
    unit: Unit
    path: Path
    #: The libraries whose real headers it was compiled with.
    vendors: frozenset[str]
    stand_ins: Path

    @property
    def has_kernels(self) -> bool:
        return bool(_OWN_KERNEL.search(self.path.read_bytes()))

    def preprocessed(self) -> str:
        command = self.unit.command
        return run(command, [*command.words, after(self.stand_ins), "-E"]).stdout.decode(errors="replace")


def compiled(unit: Unit) -> Object:
    """Cached by the contents of every file that it reads. Raises UsageError with nvcc's first error."""
    if found := re.search(r'[$`"\\\n]', str(unit.source)):
        raise UsageError(f"nvcc gives its arguments to a shell, and the path {unit.source} has a {found[0]}; rename it")
    return once_a_run(unit.command, partial(_compiled, unit))


def _compiled(unit: Unit) -> Object:
    command, bare = unit.command, written("headers", stand_ins(()))
    contents: dict[Path, bytes] = {}
    headers = bare

    def name() -> str:
        nonlocal contents, headers
        # Listing takes seconds, so after the compilation it is only done again if a file has changed.
        if not contents or any(not file.is_file() or file.read_bytes() != text for file, text in contents.items()):
            listed = os.fsdecode(run(command, [*command.words, after(bare), "-M", "-MT", "_"]).stdout)
            files = (Path(each.replace("\\ ", " ")) for each in _DEPENDENCY.findall(listed)[2:])
            contents = {file: file.read_bytes() for file in files}
            foreign = (toolkit().include, bare, WRITTEN, Path("/usr/include"), Path("/usr/lib"))
            own = (text for file, text in contents.items() if not any(map(file.resolve().is_relative_to, foreign)))
            headers = written("headers", stand_ins(text.decode(errors="replace") for text in own))
        return digest([bytes(headers), *map(bytes, contents), *contents.values()]) + ".o"

    def compile_to(draft: Path, _: str) -> None:
        try:
            run(command, [*command.words, after(headers), "-c", "-o", draft])
        except UsageError as error:
            guessed = (each for each in VENDORS if each.prefix in str(error).lower() and not _is_real(each))
            for vendor in guessed:
                raise UsageError(
                    f"{error}\n{vendor.title}'s header is a stand-in; for the real one, pip install {vendor.package}"
                ) from None
            raise

    def _is_real(vendor: Vendor) -> bool:
        folders = {file.parent for file in contents if file.name in vendor.headers}
        return bool(folders) and bare not in folders

    with Shelf(command) as shelf:
        path = shelf.compiled(str(unit.source), name, compile_to)
    return Object(unit, path, frozenset(each.prefix for each in VENDORS if _is_real(each)), headers)


def after(folder: Path) -> str:
    """The flag for a folder of headers that is searched last."""
    return f"-Xcompiler=-idirafter{shlex.quote(str(folder))}"
