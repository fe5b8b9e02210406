"""Suites, and which kernels a request reaches on a backend."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from ...backends.errors import UsageError, unknown
from ...cases import SUITES
from ..files.casefile import SUFFIXES
from ..files.yamlfile import Fields, read_documents

CORE, ALL = "core", "all"
#: PHI's add_raw gets add's cases that have an axis, and all of them where there is no other.
#: So compiled code runs it only by name.
_JUDGED_WITH = {"add_raw": "add"}


def matches(name: str, glob: str) -> bool:
    """A name matches itself too, whatever characters it has."""
    return name == glob or fnmatchcase(name, glob)


@dataclass(frozen=True)
class Suite:
    name: str
    kernels: frozenset[str]


def _read_members(path: Path) -> tuple[Fields, list[str]]:
    fields, *more = read_documents(path) or [None]
    if more or not isinstance(fields, Fields) or not fields.get("kernels"):
        raise UsageError(f"{path}:1: a suite is one mapping of names or globs, such as `kernels: [mv, 'add*']`")
    fields.only(["kernels"])
    return fields, [name.strip() for name in fields.names("kernels") or ()]


@cache
def shipped_suites() -> Mapping[str, Suite]:
    paths = sorted(SUITES.glob("*.yaml"), key=lambda path: (path.stem != CORE, path.stem))
    return {path.stem: Suite(path.stem, frozenset(_read_members(path)[1])) for path in paths}


def read_suite(text: str, specified: Collection[str]) -> Suite:
    """A shipped suite by its name, or a user's by its file."""
    if text == ALL:
        return Suite(ALL, frozenset(specified))
    if text in shipped_suites():
        return shipped_suites()[text]
    if not text.lower().endswith(SUFFIXES):
        raise UsageError(unknown("suite", text, [*shipped_suites(), ALL]))
    fields, globs = _read_members(Path(text))
    members = set()
    for glob in globs:
        found = [name for name in specified if matches(name, glob)]
        if not found:
            fields.refuse("kernels", unknown("kernel", glob, specified))
        members.update(found)
    return Suite(text, frozenset(members))


@dataclass(frozen=True)
class Scope:
    """Making one refuses a glob that matches nothing."""

    specified: Collection[str]
    globs: Sequence[str] = ()
    suites: Sequence[Suite] = ()
    #: Case files were named, which reach any kernel.
    files: bool = False

    def __post_init__(self) -> None:
        pool = self._pool()
        for glob in self.globs:
            if not any(matches(name, glob) for name in self.specified):
                raise UsageError(unknown("kernel", glob, self.specified))
            if not any(matches(name, glob) for name in pool):
                raise UsageError(f"no kernel of {' or '.join(each.name for each in self.suites)} matches {glob!r}")

    @property
    def default(self) -> bool:
        return not (self.globs or self.suites or self.files)

    def _pool(self) -> list[str]:
        return [name for name in self.specified if not self.suites or any(name in s.kernels for s in self.suites)]

    def kernels(self, registered: Collection[str], built_in: bool = False, core: bool = True) -> list[str]:
        """In the order of their specification.

        A kernel that a later release adds must not fail a request that passes today. So without a suite, a glob passes
        over those that are neither in core nor registered, unless it matches no other. Without `core`, only what is
        registered counts.
        """
        pool = self._pool()
        registered = [name for name in registered if core or _JUDGED_WITH.get(name) not in registered]
        if self.suites or self.files:
            usual = set(pool)
        elif not core:
            usual = set(registered)
        else:
            usual = shipped_suites()[CORE].kernels.union(() if built_in and self.default else registered)
        picked = set()
        for glob in self.globs or ["*"]:
            found = {name for name in pool if matches(name, glob)}
            picked |= found & usual or found
        return [name for name in pool if name in picked]

    def names(self, kernel: str) -> bool:
        """Whether a kernel in reach was asked for itself. A glob alone asks for whichever of its matches there are."""
        return bool(self.suites) or self.files or kernel in self.globs

    def itemises(self, kernel: str) -> bool:
        """Whether a backend that lacks the kernel, or one of its dtypes, gets a skip for each case."""
        return not self.suites and kernel in shipped_suites()[CORE].kernels
