"""Which cases a request selects, and the rows that they make."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from ...backends.errors import UsageError, unknown
from ...cases import SHIPPED
from ..files.case import LARGE, Case, Expectation
from ..files.casefile import case_files, read_cases
from ..kernels import SPECS
from ..spec.signature import Signature
from .probes import probes


def built_in_signatures() -> dict[str, Signature]:
    return {name: spec.signature for name, spec in SPECS.items()}


def matches(name: str, glob: str) -> bool:
    """A name matches itself too, whatever characters it has."""
    return name == glob or fnmatchcase(name, glob)


def pick_kernels(globs: Sequence[str], signatures: Mapping[str, Signature]) -> list[str]:
    for glob in globs:
        if not any(matches(name, glob) for name in signatures):
            raise UsageError(unknown("kernel", glob, signatures))
    return [name for name in signatures if not globs or any(matches(name, glob) for glob in globs)]


def written_cases(signature: Signature, signatures: Mapping[str, Signature]) -> list[Case]:
    """The cases that come with a kernel's specification."""
    path = SHIPPED / f"{signature.name}.yaml" if signature.name in SPECS else signature.cases
    cases = read_cases(path, signatures) if path else []
    return [case for case in cases if case.kernel == signature.name]


def refusals(written: Sequence[Case]) -> dict[str, Expectation]:
    """What a kernel's shipped file says of particular backends in every case. Generated cases inherit it."""
    first = written[0].backends if written else {}
    return {
        name: each for name, each in first.items() if each.error and all(c.backends.get(name) == each for c in written)
    }


def shipped_cases(kernels: Iterable[str], signatures: Mapping[str, Signature]) -> Iterator[Case]:
    for name in kernels:
        written = written_cases(signatures[name], signatures)
        backends, taken = refusals(written), {case.name for case in written}
        yield from written
        yield from (replace(case, backends=backends) for case in probes(signatures[name]) if case.name not in taken)


@dataclass(frozen=True)
class Selection:
    paths: Sequence[Path] = ()
    kernels: Sequence[str] = ()
    cases: Sequence[str] = ()
    tags: Sequence[str] = ()
    dtypes: Sequence[str] = ()

    def select(self, signatures: Mapping[str, Signature]) -> list[tuple[Case, list[str]]]:
        """Each selected case with its dtypes. Raises UsageError for a filter that matches nothing."""
        kernels = pick_kernels(self.kernels, signatures)
        if self.paths:
            read = (case for path in case_files(self.paths) for case in read_cases(path, signatures))
            cases = [case for case in read if case.kernel in kernels]
        else:
            cases = list(shipped_cases(kernels, signatures))
        for tag in self.tags:
            if not any(tag in case.tags for case in cases):
                raise UsageError(unknown("tag", tag, sorted({tag for case in cases for tag in case.tags})))
        for glob in self.cases:
            if not any(matches(case.name, glob) for case in cases):
                raise UsageError(f"no case matches {glob!r}" + _nearest(glob, cases))
        cases = [case for case in cases if not self.cases or any(matches(case.name, glob) for glob in self.cases)]
        tagged = [
            case
            for case in cases
            if (not self.tags or case.tags & set(self.tags)) and (LARGE not in case.tags or LARGE in self.tags)
        ]
        if cases and not tagged and all(LARGE in case.tags for case in cases):
            raise UsageError(f"every selected case is tagged {LARGE}; pass --tag {LARGE} to run them")
        rows = [
            (case, [d for d in case.dtypes or signatures[case.kernel].dtypes if not self.dtypes or d in self.dtypes])
            for case in tagged
        ]
        rows = [(case, dtypes) for case, dtypes in rows if dtypes]
        if not rows:
            raise UsageError("nothing ran: no case has the selected kernel, name, tag and dtype")
        return rows


def _nearest(name: str, cases: Sequence[Case]) -> str:
    _, found, nearest = unknown("case", name, (case.name for case in cases)).partition("; did you mean")
    return found + nearest


def plan_digest(rows: Iterable[tuple[Case, Sequence[str]]], backends: Sequence[str]) -> str:
    """Equal for the shards of one run, wherever they ran."""
    names = [(case.kernel, case.name, list(dtypes)) for case, dtypes in rows]
    return hashlib.sha256(ascii((names, sorted(backends))).encode()).hexdigest()[:16]
