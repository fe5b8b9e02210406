"""Which cases a request selects, and the rows that they make."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from ...backends.errors import UsageError, suggestion, unknown
from ...cases import SHIPPED, SUITES
from ..files.case import EVERY_CASE, LARGE, Case, Expectation
from ..files.casefile import case_files, cases_in, read_cases
from ..files.yamlfile import read_documents
from ..kernels import SPECS
from ..spec.signature import Signature
from .design.calls import Call
from .design.factors import factors_of
from .design.found import FOUND, case_named
from .design.store import built_in_designs
from .probes import probes, sweeps
from .scope import Scope, matches

#: The tag of the cases about where the `cpu` backend changes its method, which run only if asked for.
THRESHOLDS = "thresholds"
_THRESHOLD_CASES = SHIPPED / "cpu" / "thresholds.yaml"

#: Cases, each with the dtypes in which it gets a row.
Rows = list[tuple[Case, Sequence[str]]]

_documents = cache(read_documents)


class Signatures(Mapping[str, Signature]):
    """The built-in signatures, each made when it is first looked up, and `added` ones, which win over them.

    `designer` gives the design of an added one, which takes its whole specification. Those of built-in ones may be
    made in several `processes`.
    """

    def __init__(
        self,
        added: Iterable[Signature] = (),
        designer: Callable[[str], Sequence[Call]] = lambda _: (),
        processes: int = 1,
    ) -> None:
        self.added, self._designer, self._processes = {each.name: each for each in added}, cache(designer), processes
        self._names = dict.fromkeys([*SPECS, *self.added])

    def __getitem__(self, name: str) -> Signature:
        return self.added[name] if name in self.added else SPECS[name].signature

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def designs(self, kernels: Sequence[str]) -> dict[str, Sequence[Call]]:
        built_in = built_in_designs((name for name in kernels if name not in self.added), self._processes)
        return {name: built_in[name] if name in built_in else self._designer(name) for name in kernels}


def built_in_signatures() -> Signatures:
    return Signatures()


def _is_built_in(signature: Signature) -> bool:
    return signature.name in SPECS and SPECS[signature.name].signature is signature


def shipped_in(path: Path, signature: Signature) -> list[Case]:
    """A built-in kernel's cases in a shipped file. The documents of other kernels are not looked into."""
    documents = _documents(path) if _is_built_in(signature) and path.exists() else []
    mine = [document for document in documents if document["kernel"] == signature.name]
    return cases_in(mine, path, {signature.name: signature}) if mine else []


def written_cases(signature: Signature, signatures: Mapping[str, Signature]) -> list[Case]:
    """The cases that come with a kernel's specification."""
    path = signature.cases
    if path and _is_built_in(signature):
        return shipped_in(path, signature)
    cases = cases_in(_documents(path), path, signatures) if path else []
    return [case for case in cases if case.kernel == signature.name]


def refusals(written: Sequence[Case]) -> dict[str, Expectation]:
    """What a kernel's shipped file says of particular backends in every case. Generated cases inherit it."""
    first = written[0].backends if written else {}
    return {
        name: each for name, each in first.items() if each.error and all(c.backends.get(name) == each for c in written)
    }


def shipped_cases(kernels: Sequence[str], signatures: Signatures) -> Iterator[Case]:
    for name, design in signatures.designs(kernels).items():
        written = written_cases(signatures[name], signatures)
        backends, taken = refusals(written), {case.name for case in written}
        yield from written
        generated = probes(signatures[name], design)
        yield from (
            replace(case, backends=backends) if backends else case for case in generated if case.name not in taken
        )


def _found(signature: Signature, names: Sequence[str], signatures: Signatures) -> Iterator[Case]:
    for name in (each for each in names if each.startswith(FOUND)):
        if case := case_named(signature, factors_of(signature), name):
            yield replace(case, backends=refusals(written_cases(signature, signatures)))


def find_cases(signature: Signature, glob: str, paths: Sequence[Path], signatures: Signatures) -> list[Case]:
    """One kernel's cases by name, whatever their tags: those of `paths`, or else the shipped and generated ones."""
    cases = Selection(paths, cases=[glob], tags=[THRESHOLDS]).candidates([signature.name], signatures)
    found = [case for case in cases if case.name == glob] or [case for case in cases if matches(case.name, glob)]
    if not found:
        raise UsageError(
            f"no case of {signature.name} matches {glob!r}" + suggestion(glob, (case.name for case in cases))
        )
    return found


@dataclass(frozen=True)
class Selection:
    paths: Sequence[Path] = ()
    kernels: Sequence[str] = ()
    cases: Sequence[str] = ()
    tags: Sequence[str] = ()
    dtypes: Sequence[str] = ()
    #: Adds the sweeps of every float32 value.
    exhaustive: bool = False

    def candidates(self, kernels: Sequence[str], signatures: Signatures) -> list[Case]:
        """The cases that the filters choose from."""
        if self.paths:
            files = (path for path in case_files(self.paths) if path.resolve().parent != SUITES.resolve())
            return [case for path in files for case in read_cases(path, signatures) if case.kernel in kernels]
        cases = list(shipped_cases(kernels, signatures))
        globs = ["*"] if THRESHOLDS in self.tags else [glob for glob in self.cases if glob != "*"]
        for name in kernels if globs else ():
            held_back = shipped_in(_THRESHOLD_CASES, signatures[name])
            cases += [case for case in held_back if any(matches(case.name, glob) for glob in globs)]
        for name in kernels:
            cases += sweeps.exhaustive(signatures[name], self.cases, self.exhaustive)
            cases += _found(signatures[name], self.cases, signatures)
        return cases

    def select(
        self, signatures: Signatures, kernels: Sequence[str] | None = None, absent: Collection[str] = ()
    ) -> list[tuple[Case, list[str]]]:
        """Each selected case with its dtypes. Raises UsageError for a filter that matches nothing.

        `kernels` are those in scope, by default all that the globs match. No backend has the `absent` ones, so their
        cases are not generated unless a filter has to see them.
        """
        kernels = Scope(signatures, self.kernels, files=True).kernels(()) if kernels is None else kernels
        absent = () if self.paths or self.cases or self.tags else absent
        cases = self.candidates([name for name in kernels if name not in absent], signatures)
        cases += [Case(name, EVERY_CASE) for name in kernels if name in absent]
        for tag in self.tags:
            if not any(tag in case.tags for case in cases):
                raise UsageError(unknown("tag", tag, sorted({tag for case in cases for tag in case.tags})))
        for glob in self.cases:
            if not any(matches(case.name, glob) for case in cases):
                raise UsageError(f"no case matches {glob!r}" + suggestion(glob, (case.name for case in cases)))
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
        require_work(self.kernels, {case.kernel for case, _ in rows})
        for unmet in self._unmet(rows, signatures):
            raise UsageError(f"nothing of {unmet} would run: the other filters leave out all its cases")
        return rows

    def _unmet(self, rows: Sequence[tuple[Case, list[str]]], signatures: Mapping[str, Signature]) -> Iterator[str]:
        yield from (f"--case {glob}" for glob in self.cases if not any(matches(case.name, glob) for case, _ in rows))
        yield from (f"--tag {tag}" for tag in self.tags if not any(tag in case.tags for case, _ in rows))
        specified = {dtype for name in {case.kernel for case, _ in rows} for dtype in signatures[name].dtypes}
        left = specified - {dtype for _, dtypes in rows for dtype in dtypes}
        yield from (f"--dtype {dtype}" for dtype in self.dtypes if dtype in left)


def require_work(globs: Iterable[str], kernels: Collection[str]) -> None:
    """Refuse a named kernel that the other filters leave nothing of."""
    for glob in globs:
        if not any(matches(name, glob) for name in kernels):
            raise UsageError(f"nothing of {glob} would run: none of its cases has the selected name, tag and dtype")


def plan_digest(rows: Mapping[str, Iterable[tuple[Case, Sequence[str]]]]) -> str:
    """Of each backend's rows. Equal for the shards of one run, wherever they ran. The order decides what each gets."""
    names = [
        (label, [(case.kernel, case.name, list(dtypes)) for case, dtypes in rows[label]]) for label in sorted(rows)
    ]
    return hashlib.sha256(ascii(names).encode()).hexdigest()[:16]
