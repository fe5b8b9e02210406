"""The defects that lists of known failures record. Entries with the same reason and script are one defect."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...backends.errors import UsageError, unknown
from ..inputs.suite import built_in_signatures
from ..judge.records import KnownFailure
from .known import among, listed
from .knownfile import read_known_failures
from .scripts import script_of


@dataclass(frozen=True)
class Defect:
    entries: tuple[KnownFailure, ...]
    #: The text of its script, if it has one and that was asked for.
    script: str


def read_defects(paths: Sequence[Path], kernels: Sequence[str], scripts: bool) -> list[Defect]:
    """With `kernels`, which are globs, only the entries that cover one of them."""
    found = [(path.parent, entry) for path in dict.fromkeys(paths) for entry in read_known_failures(path)]
    names = {*built_in_signatures(), *(name for _, entry in found for name in listed(entry.kernel))}
    for glob in kernels:
        if not any(among(name, glob) or among(glob, name) for name in names):
            raise UsageError(unknown("kernel", glob, names))
    wanted = [*kernels, *(name for name in names if among(name, tuple(kernels)))]
    groups: dict[tuple[Path, str, str], list[KnownFailure]] = defaultdict(list)
    for folder, entry in found:
        if not kernels or any(among(name, entry.kernel) for name in wanted):
            groups[folder, entry.reason or entry.where, entry.script].append(entry)
    return [
        Defect(tuple(entries), script_of(entries[0], folder) if script and scripts else "")
        for (folder, _, script), entries in groups.items()
    ]
