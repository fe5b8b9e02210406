"""What a run's results depend on, and the results of an earlier run that a new one may take over."""

import os
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...backends.errors import UsageError
from ...conformance.claims.findings import Cause
from ...conformance.files.case import Case, Listed, Stored
from ...conformance.inputs.suite import Selection
from ...conformance.judge.records import Environment, Result, Verdict
from ...reports.journal import latest
from ...reports.saved import read_run
from ..workers.messages import Sources
from ..workers.session import Session
from ..workers.sources import FILE, STAGES, digest, stamp

_CODE = (".py", ".yaml", ".cc", ".h")
_CHANGES_SHOWN = 6
#: Which of these are loaded depends on --jobs 0, so only one that both runs have can differ.
_INSTALLED = ("the package ", "the library ")


def basis_of(
    session: Session,
    environment: Environment,
    selection: Selection,
    cases: Iterable[Case],
    others: Mapping[str, Sequence[str] | None],
) -> dict[str, str]:
    """By the words for each thing, its value or a digest. `others` are the flags that no other argument holds."""
    flags = {
        **others,
        "--backend": environment.devices,
        "--seed": [environment.seed],
        "--allow": environment.allow,
        "--threads": [session.settings.threads],
        "--kernel": selection.kernels,
        "--case": selection.cases,
        "--tag": selection.tags,
        "--dtype": selection.dtypes,
        "--exhaustive": ["given"] * selection.exhaustive,
    }
    basis = {flag: " ".join(sorted(map(str, values))) for flag, values in flags.items() if values}
    skips = (replace(entry, where="", reason="") for entry in environment.known_failures if entry.skip)
    basis["the known failures that skip"] = digest(sorted(map(repr, skips)))
    basis["the device or the versions"] = digest(sorted([*environment.devices.items(), *environment.versions.items()]))
    for target in session.targets:
        for name, _, value in (word.partition("=") for word in shlex.split(target.variables)):
            basis[f"the variable {name}"] = digest([value])
        basis |= target.worker.ask(Sources())
    for path in {path for case in cases for path in _files_of(case) if not str(path).startswith(STAGES)}:
        # A file that cannot be read fails its case, with a better message.
        with suppress(OSError):
            basis[f"the contents of {os.path.relpath(path)}"] = stamp(path)
    ours = (Path(folder, name) for stage in STAGES for folder, _, names in os.walk(stage) for name in names)
    basis["phi-run itself"] = digest(map(stamp, sorted(path for path in ours if path.suffix in _CODE)))
    return dict(sorted(basis.items()))


def _files_of(case: Case) -> Iterator[Path]:
    yield from [case.file] if case.file else ()
    expected = (source for each in (case.expect, *case.backends.values()) for source in each.outputs.values())
    for source in (*case.inputs.values(), *expected):
        items = source.items if isinstance(source, Listed) else [source]
        yield from (each.path for each in items if isinstance(each, Stored))


def _changes(old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[str]:
    for name in sorted({*old, *new}, key=lambda name: (not name.startswith(("--", FILE)), name)):
        before, now = old.get(name), new.get(name)
        if name.startswith(FILE):
            # A kernel may load it only when it is called. One that is built under a new name each time is the same.
            with suppress(OSError):
                now = now or stamp(name.removeprefix(FILE))
            if now and now != before and (before or now not in old.values()):
                yield name
        elif name.startswith("--") and before != now:
            yield f"{name} (from {before or 'none'} to {now or 'none'})"
        elif before != now and ((before and now) or not name.startswith(_INSTALLED)):
            yield name


def resumed(path: Path, environment: Environment, keys: Set[tuple[str, ...]]) -> tuple[Environment, list[Result]]:
    """The rows with these keys that need not run again, and the environment with what they loaded."""
    earlier = read_run(latest(path))
    old = earlier.environment
    if not old.basis:
        raise UsageError(f"cannot resume {path}: it was not saved by `phi-run check` of this release")
    rebuilt = [f"the build of {name}" for name, build in old.builds.items() if environment.builds.get(name) != build]
    changes = list(_changes(old.basis, environment.basis)) or rebuilt
    changes = changes or ["the selected cases"] * (old.plan != environment.plan)
    if changes:
        more = len(changes) - _CHANGES_SHOWN
        shown = "; ".join(changes[:_CHANGES_SHOWN]) + f"; and {more} more" * (more > 0)
        raise UsageError(
            f"cannot resume {path}, since this changed: {shown}. "
            "Repeat the first command and add --resume, or leave --resume out to start again"
        )
    # These may well end otherwise on a machine that is less busy, or with a longer --timeout.
    rows = [row for row in earlier.results if row.verdict is not Verdict.ERROR and row.cause is not Cause.TIMEOUT]
    return replace(environment, basis={**old.basis, **environment.basis}), [row for row in rows if row.key in keys]
