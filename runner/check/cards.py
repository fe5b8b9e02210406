"""A run over several cards: which of them have died, and which failures are one card's alone."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from ...backends.errors import UsageError
from ...conformance.judge.records import Result, Verdict
from ..workers.executor import Job
from ..workers.isolation import Worker
from ..workers.messages import Check

# Of one kernel's failures with one cause on one card, so many are tried on the others.
_TRIED = 3


def number_of(flag: str) -> str:
    """The card of such as phi:npu:3."""
    return flag.split(":")[2]


@dataclass
class Cards:
    workers: Mapping[str, Worker]
    #: By flag, why each card was taken out of the run.
    dead: dict[str, str] = field(default_factory=dict)
    #: For each kernel and card, a job that has passed there.
    _passed: dict[tuple[str, str], Job] = field(default_factory=dict)
    _failed: dict[tuple[str, ...], tuple[str, Job]] = field(default_factory=dict)

    def note(self, flag: str, job: Job, row: Result) -> Result:
        """The row that a card gave, which says so if the card has died of it."""
        if row.verdict is Verdict.PASS and not (row.cause or row.trivial):
            self._passed.setdefault((row.kernel, flag), job)
        if not row.verdict.breaks:
            return row
        self._failed[row.key] = flag, job
        if why := self._ailment(flag, job):
            self.dead[flag] = why
            row = replace(row, message=f"{row.message}; card {number_of(flag)} then stopped working")
        return replace(row, card=number_of(flag))

    def _ailment(self, flag: str, failed: Job) -> str | None:
        """Whether it now fails what has passed on it, or else what another kernel passed on another card."""
        passed = list(self._passed.items())
        jobs = [job for (_, card), job in passed if card == flag]
        jobs += [job for (kernel, _), job in passed if kernel != failed.case.kernel]
        worker = self.workers[flag]
        try:
            for fresh in (False, True) if jobs else ():
                if not (row := worker.run(Check(jobs[0])).result).verdict.breaks:
                    return None
                worker.stop()
                if fresh:
                    return f"it fails {row.kernel} {row.case}, which had passed: {row.message}"
        except UsageError as error:
            return str(error).partition("\n")[0]
        return None

    def compared(self, rows: Iterable[Result], excused: Callable[[Job, Result], bool]) -> Iterator[Result]:
        """The failures that some other card does not have, each saying where it fails."""
        tried: Counter[tuple[object, ...]] = Counter()
        for row in sorted(rows, key=lambda row: (row.case_bytes, row.key)):
            if not row.verdict.breaks or row.key not in self._failed:
                continue
            flag, job = self._failed[row.key]
            tried[kind := (row.kernel, row.cause, flag)] += 1
            if flag in self.dead or tried[kind] > _TRIED:
                continue
            others = {card: self._result(card, job) for card in self.workers if card != flag and card not in self.dead}
            right = [card for card, each in others.items() if each and (not each.verdict.breaks or excused(job, each))]
            if right:
                wrong = [
                    number_of(card) for card in self.workers if card == flag or (others.get(card) and card not in right)
                ]
                where = f"only on card{'s' * bool(wrong[1:])} {', '.join(wrong)}"
                yield replace(row, message=f"{where}, and not on {', '.join(map(number_of, right))}: {row.message}")

    def _result(self, flag: str, job: Job) -> Result | None:
        try:
            return self.workers[flag].run(Check(job)).result
        except UsageError as error:
            self.dead[flag] = str(error).partition("\n")[0]
            return None

    def notes(self) -> list[str]:
        return [f"{flag} was taken out of the run, since {why}" for flag, why in self.dead.items()]
