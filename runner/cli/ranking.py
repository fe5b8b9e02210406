"""What `list --trace` reads: the traces, the backends, and the saved results that are of each."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...backends.errors import UsageError
from ...conformance.execute.loading import Description
from ...conformance.files.launched import read_models
from ...conformance.inputs.suite import Signatures
from ...conformance.judge.records import Run
from ...reports.backlog import Backlog, backlog
from ...reports.journal import latest
from ...reports.saved import merge, read_run
from ..check.builds import builds_of
from ..request import open_session
from .flags import TIMEOUT


@dataclass(frozen=True)
class Ranking:
    signatures: Signatures
    backends: Mapping[str, Description]
    backlogs: Mapping[str, Backlog]
    warnings: Sequence[str]


def rank(flags: Sequence[str], traces: Sequence[Path], results: Sequence[Path]) -> Ranking:
    run = merge([(path, read_run(path)) for path in map(latest, results)]) if results else None
    with open_session(flags, 0, None, None, None, TIMEOUT) as session:
        signatures, targets = session.signatures, session.targets
        models = read_models(traces, signatures)
        builds = builds_of(targets) if run else {}
    warnings = [f"{model.path} is incomplete: {text}" for model in models for text in model.shortfalls]
    warnings += run.environment.warnings if run else ()
    backlogs = {}
    for target in targets:
        label, rows, build = target.label, [], builds.get(target.label)
        if run:
            saved = _saved_label(run, label, build)
            rows = [row for row in run.results if row.backend == saved]
            if build and (old := run.environment.builds.get(saved, build)) != build:
                warnings.append(f"the results are of build {old} of {label}, which is now {build}; check it again")
        found = backlogs[label] = backlog(models, target.description, signatures, rows)
        if found.unchecked:
            words = ["phi-run", "check", *map(str, traces), "--backend", target.flag, "--json", "traced.json"]
            warnings.append(
                f"{label} has {len(found.unchecked):,} of the launched kernels with no results, which may fail too. "
                f"Run `{target.variables}{shlex.join(words)}`, and add --results traced.json"
            )
    return Ranking(signatures, {target.label: target.description for target in targets}, backlogs, warnings)


def _saved_label(run: Run, label: str, build: str | None) -> str:
    """The same build may have been run under another name."""
    saved = list(dict.fromkeys(row.backend for row in run.results))
    alike = [each for each in saved if build and run.environment.builds.get(each) == build]
    if label not in saved and len(alike) != 1:
        raise UsageError(f"--results has no results of {label}" + f", only of {', '.join(saved)}" * bool(saved))
    return label if label in saved else alike[0]
