"""What a run produces. Reports only render these."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from ..claims.findings import Cause, Mismatch


class Verdict(StrEnum):
    PASS = "pass"
    UNIMPLEMENTED = "unimplemented"
    SKIP = "skip"
    XFAIL = "xfail"
    FAIL = "fail"
    CRASH = "crash"
    TIMEOUT = "timeout"
    #: The bound is too wide for these inputs to tell right from wrong.
    UNDECIDED = "undecided"
    #: phi-run itself went wrong, so the row says nothing of the kernel.
    ERROR = "error"

    @property
    def breaks(self) -> bool:
        return self in (Verdict.FAIL, Verdict.CRASH, Verdict.TIMEOUT, Verdict.UNDECIDED)


class Trivial(StrEnum):
    """Calls that show little of a kernel, from the least."""

    INVALID = "invalid"
    EMPTY = "empty"
    SINGLE = "single"


@dataclass(frozen=True)
class Look:
    """One worker's share of a row's samples, and the medians of the yardsticks beside it; 0 where not measured."""

    #: How many of the samples, in order.
    samples: int
    loop_s: float = 0.0
    vector_s: float = 0.0
    copy_s: float = 0.0
    #: The kernel's threads were kept waiting for CPUs.
    contended: bool = False


@dataclass(frozen=True)
class Timing:
    """One row's samples, in seconds a call, and all that identifies the work."""

    median_s: float
    samples_s: tuple[float, ...]
    threads: int
    shapes: Mapping[str, Any]
    attrs: Mapping[str, Any] = field(default_factory=dict)
    outputs: tuple[str, ...] = ()
    cold: bool = False
    bytes: int = 0
    flops: int = 0
    #: The bandwidth at this working set and the arithmetic peak, measured in the same run; 0 where not measured.
    roofline_bytes_per_s: float = 0.0
    roofline_flops_per_s: float = 0.0
    #: The times of a fixed loop and a fixed copy between the samples; 0 where not measured.
    pace_compute_s: float = 0.0
    pace_memory_s: float = 0.0
    looks: tuple[Look, ...] = ()
    #: The medians of the kernel's `prepare` and `finish`, which are no part of its time; 0 where it has none.
    prepare_s: float = 0.0
    finish_s: float = 0.0
    #: It was far faster when few values had changed, so the samples are those in which all had.
    remembers: bool = False


class Band(NamedTuple):
    """The worst error over a range of a kernel's one input. Inputs are text, since JSON has no NaN."""

    column: int
    input: str
    ulps: float
    #: At that input, in ulps.
    bound: float
    #: The least and the greatest input with a wrong result, if any.
    wrong: tuple[str, ...]


@dataclass(frozen=True)
class Failure:
    """One thing that was wrong in one of a row's calls."""

    cause: Cause
    message: str
    output: str = ""
    #: Of the call; see inputs/facts.py.
    facts: Mapping[str, Any] = field(default_factory=dict, hash=False)
    #: Of wrong values: the largest relative error, and the ways to be wrong that have no size; see misses.py.
    error: float | None = None
    kinds: tuple[str, ...] = ()
    mismatch: Mismatch | None = None
    diagnosis: tuple[str, ...] = ()
    #: It cost the worker, so the row's later calls were not made.
    final: bool = False


@dataclass(frozen=True)
class Result:
    kernel: str
    case: str
    backend: str
    dtype: str
    verdict: Verdict
    message: str = ""
    cause: Cause | None = None
    mismatch: Mismatch | None = None
    trivial: Trivial | None = None
    #: The case file, unless the case is shipped or generated.
    file: str = ""
    #: A traceback, or whatever else is too long for the message.
    detail: str = ""
    printed: str = ""
    #: The command that reproduces a failure.
    command: str = ""
    #: Outputs that the kernel allocated for itself, and that had no poison or guard bands.
    unguarded: tuple[str, ...] = ()
    #: Of the inputs and outputs. The smallest of a group of failures is the one shown.
    case_bytes: int = 0
    simulated: bool = False
    flaky: bool = False
    #: Timed on plain code that the backend borrows from another.
    untuned: bool = False
    #: Why it is a known failure.
    reason: str = ""
    timing: Timing | None = None
    #: The kinds of clue behind the message, by which failures are told apart.
    diagnosis: tuple[str, ...] = ()
    #: The family of the kernel, by which a long report is folded.
    family: str = ""
    #: Of a pointwise kernel with one input: its largest error, over the `tried` values, and the one that gave it.
    worst_ulps: float | None = None
    worst_input: str = ""
    tried: int = 0
    bands: tuple[Band, ...] = ()
    #: The rows of a map of a wrong sparse pattern, whose marks the reports explain.
    picture: tuple[str, ...] = ()
    #: How often a traced program made this call.
    count: int = 0
    #: The number of the traced launch whose own tensors were judged.
    launch: int = 0
    #: All that was wrong, from what the row first showed.
    failures: tuple[Failure, ...] = ()
    #: Each `when` of the known failures that held of one of its calls.
    met: tuple[str, ...] = ()
    #: Some of its calls were not made.
    calls_left: bool = False
    #: In a run that writes known failures, the facts of each call, as JSON.
    calls: tuple[str, ...] = ()
    #: The allowances that were declared for this kernel and dtype, beside those of the whole run.
    declared: str = ""
    #: Each value of --allow under which every wrong call would be right, from the narrowest.
    passes_with: tuple[str, ...] = ()
    #: The backend saves a private output in a form of its own, so the kernel was judged with its gradient or forward.
    paired: bool = False
    #: In a run over several cards, the one on which it failed.
    card: str = ""

    @property
    def key(self) -> tuple[str, ...]:
        return self.backend, self.kernel, self.file, self.case, self.dtype


@dataclass(frozen=True)
class KnownFailure:
    kernel: str | tuple[str, ...] = "*"
    case: str | tuple[str, ...] = "*"
    dtype: str | tuple[str, ...] = "*"
    backend: str = "*"
    flaky: bool = False
    skip: bool = False
    reason: str = ""
    #: FILE:LINE
    where: str = ""
    #: It covers only a sweep whose wrong inputs all lie in these ranges.
    inputs: tuple[tuple[str, str], ...] = ()
    #: Globs of the cases that it does not cover.
    unless: tuple[str, ...] = ()
    #: It covers only failures with these causes.
    cause: str | tuple[str, ...] = ""
    #: FILE or FILE#SECTION, from the list's folder: a program that shows the defect without phi-run.
    script: str = ""
    #: What a caller needs to meet the defect: the library's `public` API, a `private` one, or `c++`.
    reach: str = ""
    #: A condition on the facts of the call.
    when: str = ""
    #: Globs of the outputs that may be wrong.
    output: str | tuple[str, ...] = ""
    #: As in a Failure: the most that it covers. With neither, it covers any wrong values.
    error: float | None = None
    kinds: tuple[str, ...] = ()
    #: Text that the failure's message has.
    message: str = ""
    #: Its calls may damage their process, and so are made in one that is thrown away.
    isolate: bool = False


@dataclass(frozen=True)
class Orders:
    """What a worker is told of the known failures that name a row."""

    #: The conditions to hold against each call.
    whens: tuple[str, ...] = ()
    #: Those under which a call is not made, each with its reason.
    skips: tuple[tuple[str, str], ...] = ()
    #: Keep the facts of every call.
    survey: bool = False
    #: Stop before this call, from 1, over which a worker was lost.
    lost_at: int = 0
    #: The conditions among `skips` whose calls may be made in a process that is thrown away.
    isolates: tuple[str, ...] = ()


@dataclass(frozen=True)
class Selected:
    """What a run was to check of one backend, by which a known failure was tested wholly or not."""

    backend: str
    #: The registered kernels, each with its dtypes between spaces: those that were selected, and the others.
    ran: Mapping[str, str]
    left: Mapping[str, str]
    cases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    #: Case files took the place of the shipped cases.
    files: bool = False
    #: In the same form, those that Paddle gives every plugin.
    borrowed: Mapping[str, str] = field(default_factory=dict)

    @property
    def unfiltered(self) -> bool:
        return not self.tags and (not self.cases or "*" in self.cases)


@dataclass(frozen=True)
class Covered:
    """The lines of one file of a backend that ran in calls that were judged, and those that did not."""

    backend: str
    file: str
    #: Of its contents.
    digest: str
    ran: tuple[int, ...]
    missed: tuple[int, ...]

    @staticmethod
    def digest_of(source: bytes) -> str:
        return hashlib.sha256(source).hexdigest()[:16]


@dataclass(frozen=True)
class Environment:
    """The machine and the request."""

    machine: Mapping[str, Any] = field(default_factory=dict)
    versions: Mapping[str, str] = field(default_factory=dict)
    #: The name of each backend's device.
    devices: Mapping[str, str] = field(default_factory=dict)
    command: str = "check"
    seed: int = 0
    allow: tuple[str, ...] = ()
    strict: bool = False
    known_failures: tuple[KnownFailure, ...] = ()
    selected: tuple[Selected, ...] = ()
    shard: tuple[int, int] | None = None
    #: A digest of all the rows that the run, with its other shards, set out to produce.
    plan: str = ""
    #: What the results of `check` depend on, which --resume compares: by the words for each, a value or a digest.
    basis: Mapping[str, str] = field(default_factory=dict)
    #: How many rows this run, or this shard, set out to produce; 0 where that is not known beforehand.
    planned: int = 0
    interrupted: bool = False
    #: These are the rows so far of a run that never got to save its results.
    unfinished: bool = False
    #: By backend, the kernels and globs that the request named. Each must run something.
    named: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    #: By backend, the kernels that must run, each with the dtypes in which it must. With none, any dtype will do.
    required: Mapping[str, Mapping[str, tuple[str, ...]]] = field(default_factory=dict)
    #: Each suite that was run whole: its kernels, with the dtypes of each that were selected.
    suites: Mapping[str, Mapping[str, tuple[str, ...]]] = field(default_factory=dict)
    #: What the run left out, for its summary.
    notes: tuple[str, ...] = ()
    #: What a trace was to show, and could not be judged. The run is then incomplete.
    unjudged: tuple[str, ...] = ()
    #: What looks wrong in the request, but does not fail the run.
    warnings: tuple[str, ...] = ()
    #: By backend, a digest of its own code; see runner/check/builds.py. Merged results may join several with "+".
    builds: Mapping[str, str] = field(default_factory=dict)
    #: Of a device that was run with no suite: each shipped suite's kernels, with their dtypes between spaces.
    unnamed_suites: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    coverage: tuple[Covered, ...] = ()
    #: By backend, the share of its lines that must run, in percent.
    min_coverage: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Run:
    environment: Environment
    results: tuple[Result, ...]

    @property
    def shortfall(self) -> bool:
        """Whether the run stopped early, for whatever reason."""
        each = self.environment
        return each.interrupted or each.unfinished or len(self.results) < each.planned
