"""What a `bench` request asks to be timed."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...backends.errors import UsageError
from ...conformance.bench import workloads
from ...conformance.files.case import Case
from ...conformance.files.casefile import SUFFIXES, case_files, read_cases
from ...conformance.inputs.suite import matches, pick_kernels, refusals, written_cases
from ..request import InputFlags, dtype_names, dtypes_for
from ..workers.executor import Job
from ..workers.session import Session


def jobs_for(
    session: Session,
    names: Sequence[str],
    globs: Sequence[str],
    dtypes: Sequence[str] | None,
    flags: InputFlags,
    sweep: bool,
) -> list[Job]:
    signatures = session.signatures
    paths = [
        Path(name)
        for name in names
        if name.lower().endswith(SUFFIXES) or (name not in signatures and Path(name).is_dir())
    ]
    patterns = [name for name in names if Path(name) not in paths]
    kernels = pick_kernels(patterns, signatures)
    if flags and (sweep or paths or not patterns):
        raise UsageError(
            "--shape, --input and the like need a kernel's name, and go with neither --sweep nor a case file"
        )
    if paths:
        cases = [case for path in case_files(paths) for case in read_cases(path, signatures) if case.kernel in kernels]
    elif flags:
        cases = [flags.case(name, signatures) for name in kernels]
    else:
        cases = _standard(session, kernels, named=bool(patterns), sweep=sweep)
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
    return jobs


def _standard(session: Session, kernels: Sequence[str], named: bool, sweep: bool) -> list[Case]:
    """The shipped workloads. A kernel that has none gets one if it is named, or is a backend's own."""
    shipped, cases = workloads.shipped_workloads(session.signatures), []
    own = {each.name for target in session.targets for each in target.description.signatures}
    for name in kernels:
        signature, found = session.signatures[name], [case for case in shipped if case.kernel == name]
        if found and not sweep:
            cases += found
        elif found or named or name in own:
            backends = refusals(written_cases(signature, session.signatures))
            made = workloads.sweep(signature) if sweep else [workloads.usual_workload(signature)]
            cases += [replace(case, backends=backends) for case in made]
    return cases
