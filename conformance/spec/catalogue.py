"""Specifications by name, of which a run imports only those that it judges.

Importing all of them takes a third of a second, in each process. So their prototypes are kept on disk.
"""

import hashlib
import importlib
import os
import pickle
import pkgutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...backends import prototype
from ...backends.folders import cache_folder
from ...backends.prototype import Prototype
from ...cases import SHIPPED
from .definition import Definition, specified_in
from .making import made_inputs


class Entry(NamedTuple):
    prototype: Prototype
    family: str
    #: Its forward kernel, and those that make its inputs.
    needs: tuple[str, ...]

    @staticmethod
    def of(spec: Definition) -> "Entry":
        makers = [each.maker.name for _, each in made_inputs(spec)]
        return Entry(spec.prototype, spec.family, (*makers, spec.gradient.of.name) if spec.gradient else tuple(makers))


@dataclass(frozen=True, eq=False)
class Catalogue(Mapping[str, Definition]):
    """Each module of `package` is one family. The `added` ones win over its own."""

    package: str
    entries: Mapping[str, Entry]
    added: Mapping[str, Definition] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Definition:
        return self.added[name] if name in self.added else _family(self.package, self.entries[name].family)[name]

    def __contains__(self, name: object) -> bool:
        return name in self.entries

    def __iter__(self) -> Iterator[str]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def __or__(self, added: Mapping[str, Definition]) -> "Catalogue":
        entries = {**self.entries, **{name: Entry.of(each) for name, each in added.items()}}
        return Catalogue(self.package, entries, {**self.added, **added})

    def around(self, name: str) -> dict[str, Definition]:
        """This one, those that it needs, and those that need it."""
        needing = (other for other, entry in self.entries.items() if name in entry.needs)
        return {each: self[each] for each in (name, *self.entries[name].needs, *needing) if each in self}


@cache
def _family(package: str, family: str) -> dict[str, Definition]:
    """One module reaches another's as `module.name`."""
    found = specified_in(importlib.import_module(f"{package}.{family}"))
    return {name: replace(each, family=family, cases=SHIPPED / f"{family}.yaml") for name, each in found.items()}


def _stamp() -> bytes:
    """Changes with any source that a prototype may depend on."""
    sources = sorted([*Path(__file__).parents[1].rglob("*.py"), *Path(prototype.__file__).parent.glob("*.py")])
    return hashlib.sha256(ascii([(str(each), each.stat().st_mtime_ns) for each in sources]).encode()).digest()


def catalogue(package: str, folder: Path) -> Catalogue:
    path, stamp = cache_folder("kernels") / hashlib.sha256(os.fsencode(folder)).hexdigest()[:20], _stamp()
    # A file that was cut short is made again.
    with suppress(OSError, EOFError, pickle.UnpicklingError), path.open("rb") as file:
        if file.read(len(stamp)) == stamp:
            return Catalogue(package, pickle.load(file))
    families = (_family(package, each.name) for each in pkgutil.iter_modules([str(folder)]))
    entries = {name: Entry.of(spec) for family in families for name, spec in family.items()}
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(stamp + pickle.dumps(entries))
    return Catalogue(package, entries)
