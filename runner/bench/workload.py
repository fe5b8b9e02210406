"""What a `bench` request asks to be timed."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...backends.errors import UsageError
from ...backends.names import built_in
from ...cases import SHIPPED
from ...conformance.bench import workloads
from ...conformance.files.case import Case
from ...conformance.files.casefile import SUFFIXES, case_files, read_cases
from ...conformance.inputs.scope import matches
from ...conformance.inputs.suite import (
    Selection,
    built_in_signatures,
    refusals,
    require_work,
    shipped_in,
    written_cases,
)
from ..check.plan import Plan
from ..request import InputFlags, dtype_names, dtypes_for
from ..workers.executor import Job
from ..workers.session import Session


def plan_for(session: Session, names: Sequence[str], suites: Sequence[str]) -> tuple[Plan, list[Path]]:
    """`names` are kernels, globs, and the case files and folders that are returned."""
    paths = [
        Path(name)
        for name in names
        if name.lower().endswith(SUFFIXES) or (name not in session.signatures and Path(name).is_dir())
    ]
    return Plan(session, [name for name in names if Path(name) not in paths], suites, bool(paths)), paths


def jobs_for(
    session: Session,
    plan: Plan,
    paths: Sequence[Path],
    globs: Sequence[str],
    dtypes: Sequence[str] | None,
    flags: InputFlags,
    sweep: bool,
) -> list[Job]:
    signatures, patterns, kernels = session.signatures, plan.scope.globs, plan.reached
    if flags and (sweep or paths or not patterns):
        raise UsageError(
            "--shape, --input and the like need a kernel's name, and go with neither --sweep nor a case file"
        )
    if paths:
        cases = Selection(paths).candidates(kernels, signatures)
    elif flags:
        cases = [flags.case(name, signatures) for name in kernels]
    else:
        cases = _standard(session, plan, sweep)
    for glob in globs:
        if not any(matches(case.name, glob) for case in cases):
            raise UsageError(
                f"no workload matches {glob!r}; there are {', '.join(dict.fromkeys(case.name for case in cases))}"
            )
    jobs = []
    for case in (case for case in cases if not globs or any(matches(case.name, glob) for glob in globs)):
        signature = signatures[case.kernel]
        if dtypes and len(kernels) > 1:
            chosen = [dtype for dtype in dtype_names(dtypes) if dtype in signature.dtypes]
        else:
            chosen = list(case.dtypes) if case.dtypes and not dtypes else dtypes_for(signature, dtypes, case.inputs)
        jobs += [
            Job(replace(case, dtypes=tuple(chosen)) if dtypes else case, dtype, session.settings) for dtype in chosen
        ]
    require_work(patterns, {job.case.kernel for job in jobs})
    return jobs


def required_of(
    session: Session, plan: Plan, jobs: Sequence[Job], dtypes: Sequence[str] | None, peer: str | None
) -> dict[str, dict[str, tuple[str, ...]]]:
    """What must be timed. The `peer`, and a built-in backend after the first, are only there to be compared with."""
    required = plan.required([job.case for job in jobs], dtype_names(dtypes))
    others = {peer, *(target.label for target in session.targets[1:] if built_in(target.flag))}
    return {label: kernels for label, kernels in required.items() if label not in others}


def _standard(session: Session, plan: Plan, sweep: bool) -> list[Case]:
    """The shipped workloads. A kernel that has none gets one, unless it is here only for being in core.

    Suites that each have a file of workloads are timed on just those, which may add a few kernels of their kind, and
    on any other file that has only kernels of such a suite.
    """
    files, cases, suites = case_files([SHIPPED / "bench"]), [], plan.scope.suites
    own = [SHIPPED / "bench" / f"{suite.name}.yaml" for suite in suites]
    if own and not (sweep or plan.scope.globs) and set(own) <= set(files):
        rows = {path: read_cases(path, built_in_signatures()) for path in dict.fromkeys((*own, *files))}
        return [
            case
            for path, found in rows.items()
            if path in own or any({each.kernel for each in found} <= suite.kernels for suite in suites)
            for case in found
            if case.kernel not in session.signatures.added
        ]
    for name in plan.reached:
        signature = session.signatures[name]
        found = [case for path in files for case in shipped_in(path, signature)]
        if found and not sweep:
            cases += found
        elif found or not (plan.scope.default and plan.scope.itemises(name)) or name in session.signatures.added:
            backends = refusals(written_cases(signature, session.signatures))
            made = workloads.sweep(signature) if sweep else [workloads.usual_workload(signature)]
            cases += [replace(case, backends=backends) for case in made]
    return cases
