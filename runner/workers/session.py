"""The backends of one request, loaded in workers, and the rows that they give."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from ...backends.errors import UsageError
from ...backends.names import canonical, cards_of, is_file
from ...cases import SHIPPED
from ...conformance.claims.findings import Cause
from ...conformance.execute.loading import Description
from ...conformance.files.case import Case
from ...conformance.inputs.machine import hardware, software
from ...conformance.inputs.suite import Signatures
from ...conformance.judge.records import Environment, Result, Verdict
from ...conformance.judge.trial import Outcome, Settings
from ...conformance.kernels import SPECS
from .executor import Job
from .isolation import Worker, open_worker
from .messages import Describe, Design, Variables
from .process import Conditions, Process, cores
from .variables import assignments


@dataclass(frozen=True, eq=False)
class Target:
    """One backend, as the parent knows it."""

    #: What followed --backend.
    flag: str
    #: Its name in results.
    label: str
    description: Description
    worker: Worker
    #: What goes before a command, to choose the same kernels in a new shell.
    variables: str
    #: The flag for each card, if it was given several. `flag` is then the first.
    cards: tuple[str, ...] = ()

    def lacks(self, job: Job) -> Result | None:
        """The skip for a kernel or dtype that the backend has not registered."""
        if (job.case.kernel, job.dtype) in self.description.kernels:
            return None
        partly = job.case.kernel in self.kernels
        what = f"no {job.dtype} kernel" if partly else "no such kernel"
        row = job.row(self.label, Outcome(Verdict.SKIP, message=f"the backend has {what}"))
        return self.labelled(job, row if partly else replace(row, cause=Cause.ABSENT))

    @cached_property
    def kernels(self) -> set[str]:
        return {kernel for kernel, _ in self.description.kernels}

    def key(self, case: Case, dtype: str) -> tuple[str, ...]:
        """That of the row which the case will give."""
        return Result(case.kernel, case.name, self.label, dtype, Verdict.SKIP, file=_shown_file(case)).key

    def outline(self, job: Job) -> Result:
        """The job's row before it has run, by which known failures are looked up."""
        return self.labelled(job, job.row("", Outcome(Verdict.SKIP)))

    def labelled(self, job: Job, row: Result, command: str = "") -> Result:
        """A worker's row with what only the parent knows. `command` reproduces it, should it be a failure."""
        shown = _shown_file(job.case)
        simulated, family = self.description.simulated, SPECS.entries[row.kernel].family if row.kernel in SPECS else ""
        if row.timing and self.description.untuned & {row.kernel, (row.kernel, row.dtype)}:
            row = replace(row, untuned=True)
        command = self.variables + command if command and row.verdict.breaks else ""
        return replace(row, backend=self.label, file=shown, simulated=simulated, command=command, family=family)


class Session:
    """A context manager: when it ends, no worker is left. `started` is already loading the first backend."""

    def __init__(
        self, flags: Sequence[str], conditions: Conditions, settings: Settings, started: Process | None = None
    ) -> None:
        self.conditions, self.settings = conditions, settings
        spellings = {_identity(flag): canonical(flag) for flag in flags}
        self._cards = [cards_of(flag) for flag in spellings.values()]
        if conditions.in_process and any(cards[1:] for cards in self._cards):
            raise UsageError("each card needs a worker of its own; leave out --jobs 0")
        self._first = [
            open_worker(cards[0], conditions, None if at else started) for at, cards in enumerate(self._cards)
        ]
        self._workers = list(self._first)

    def open(self, flag: str, scouting: bool = False) -> Worker:
        self._workers.append(worker := open_worker(flag, self._scouts if scouting else self.conditions))
        return worker

    @cached_property
    def _scouts(self) -> Conditions:
        return replace(self.conditions, in_process=False, scouting=True)

    def __enter__(self) -> Self:
        for worker in self._first:
            worker.start()
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.close()
        for worker in self._workers:
            worker.stop()

    @cached_property
    def targets(self) -> list[Target]:
        described = [(worker, worker.name or "", worker.ask(Describe())) for worker in self._first]
        names = Counter(description.name for _, _, description in described)
        files = Counter(Path(flag).name for _, flag, _ in described)
        added = {each.name for _, _, description in described for each in description.signatures}
        mentioned = {name for worker in self._first for name in worker.ask(Variables())}
        targets, variables = [], assignments(os.environ, mentioned)
        for (worker, flag, description), cards in zip(described, self._cards, strict=True):
            label = description.name
            if cards[1:]:
                # Without the card's number, so that known failures and earlier results apply.
                label, kind = label.rpartition(":")[0], description.device.rpartition(":")[0]
                description = replace(description, device=f"{kind}:{','.join(each.split(':')[2] for each in cards)}")
            if names[label] > 1 and flag != label:
                label += f" ({Path(flag).name if files[Path(flag).name] == 1 else flag})"
            targets.append(
                Target(flag, label, description.beside(added), worker, variables, tuple(cards) * bool(cards[1:]))
            )
        return targets

    def target(self, flag: str) -> Target:
        return next(target for target in self.targets if _identity(target.flag) == _identity(cards_of(flag)[0]))

    @cached_property
    def signatures(self) -> Signatures:
        added = [(each, target) for target in self.targets for each in target.description.signatures]
        owners = {each.name: target for each, target in added}
        return Signatures((each for each, _ in added), lambda name: owners[name].worker.ask(Design(name)), cores())

    def environment(self, command: str, **fields: Any) -> Environment:
        versions = software() | {name: v for target in self.targets for name, v in target.description.versions.items()}
        devices = {target.label: target.description.device for target in self.targets}
        allow = tuple(sorted(each.value for each in self.settings.allow))
        return Environment(hardware(cores()), versions, devices, command, self.settings.seed, allow, **fields)


def _shown_file(case: Case) -> str:
    return "" if case.file is None or case.file.is_relative_to(SHIPPED) else str(case.file)


def _identity(flag: str) -> Path | str:
    return Path(flag).resolve() if is_file(flag) else canonical(flag)
