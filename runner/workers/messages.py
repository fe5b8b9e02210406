"""What the parent may ask of a worker. Each request's type says what comes back."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from ...backends.device import Traffic
from ...backends.errors import UsageError
from ...backends.scouting.sights import OBSERVERS, Line
from ...conformance.execute.loading import Description
from ...conformance.files.case import Launch, Listed, Stored
from ...conformance.inputs.design.calls import Call
from ...conformance.judge.trial import Outcome
from .executor import Executor, Job, Reply

Answer = TypeVar("Answer")


class Request(ABC, Generic[Answer]):
    @abstractmethod
    def answer(self, executor: Executor) -> Answer:
        """Runs where the backend is loaded."""

    def served(self, executor: Executor) -> Answer:
        return self.answer(executor)


@dataclass(frozen=True)
class Variables(Request[frozenset[str]]):
    def answer(self, executor: Executor) -> frozenset[str]:
        return executor.variables()


@dataclass(frozen=True)
class Sources(Request[dict[str, str]]):
    def answer(self, executor: Executor) -> dict[str, str]:
        return executor.sources()


@dataclass(frozen=True)
class Describe(Request[Description]):
    def answer(self, executor: Executor) -> Description:
        return executor.describe()


@dataclass(frozen=True)
class Design(Request[tuple[Call, ...]]):
    kernel: str

    def answer(self, executor: Executor) -> tuple[Call, ...]:
        return executor.design(self.kernel)


@dataclass(frozen=True)
class JobRequest(Request[Reply]):
    """If the worker is lost over it, that is the job's verdict."""

    job: Job

    def served(self, executor: Executor) -> Reply:
        try:
            return self.answer(executor)
        except UsageError:
            raise
        except Exception as error:
            return executor.failed(self.job, error)


class Check(JobRequest):
    def answer(self, executor: Executor) -> Reply:
        return executor.check(self.job)


class Apart(JobRequest):
    """A Check in a process that is thrown away."""

    def answer(self, executor: Executor) -> Reply:
        return executor.apart(self.job, lambda: Check(self.job).served(executor))


@dataclass(frozen=True)
class Recall(JobRequest):
    lost: Outcome
    call: int

    def answer(self, executor: Executor) -> Reply:
        return executor.recall(self.job, self.lost, self.call)


@dataclass(frozen=True)
class Look(JobRequest):
    """For a scout. A case of more than `most` elements is left out."""

    most: int

    def answer(self, executor: Executor) -> Reply:
        return executor.look(self.job, self.most)


class Lines(Request[tuple[set[Line], set[Line]]]):
    """For a scout: the lines that could run, and those that ran as the backend loaded."""

    def answer(self, executor: Executor) -> tuple[set[Line], set[Line]]:
        return {line for each in OBSERVERS for line in each.lines()}, executor.loading.lines


@dataclass(frozen=True)
class Count(Request[dict[str, Traffic]]):
    """For a job that has passed."""

    job: Job

    def answer(self, executor: Executor) -> dict[str, Traffic]:
        return executor.count(self.job)


class Compare(JobRequest):
    def answer(self, executor: Executor) -> Reply:
        return executor.compare(self.job)


@dataclass(frozen=True)
class JudgeDump(JobRequest):
    dumped: Mapping[str, Stored | Listed]

    def answer(self, executor: Executor) -> Reply:
        return executor.judge(self.job, self.dumped)


@dataclass(frozen=True)
class JudgeLaunch(JobRequest):
    launch: Launch

    def answer(self, executor: Executor) -> Reply:
        return executor.judge_launch(self.job, self.launch)


@dataclass(frozen=True)
class Hold(JobRequest):
    cold: bool
    store: Path | None
    show: bool
    #: How many workers have timed this job before. Only the first runs the probes.
    look: int = 0

    def answer(self, executor: Executor) -> Reply:
        return executor.hold(self.job, self.cold, self.store, self.show, self.look)


@dataclass(frozen=True)
class Sample(JobRequest):
    seconds: float
    warm_up: float = 0.0

    def answer(self, executor: Executor) -> Reply:
        return executor.sample(self.job, self.seconds, self.warm_up)


@dataclass(frozen=True)
class Release(JobRequest):
    with_roofline: bool

    def answer(self, executor: Executor) -> Reply:
        return executor.release(self.job, self.with_roofline)
