"""What can be found wrong with a call."""

from dataclasses import dataclass, replace
from enum import StrEnum, auto
from typing import Any

from ...backends.tensors import Shape


class Cause(StrEnum):
    """The kind of reason for a verdict. Failures of one kernel with one cause are shown as one entry."""

    VALUES = "values"
    STRUCTURE = "structure"
    MEMORY = "memory"
    ERROR = "error"
    CRASH = "crash"
    TIMEOUT = "timeout"
    #: Right, but its work is not done in the call that is timed.
    TIMING = "timing"
    #: Within a bound so wide that zeros would be too.
    UNDECIDED = "undecided"
    #: The case itself is wrong, which makes the exit code 2.
    BAD_CASE = "bad-case"
    #: Passed because the shared shape check refused the arguments, so no kernel ran.
    REFUSED = "refused"
    #: Skipped by a known-failures entry.
    LISTED = "listed"
    #: Skipped because the backend has the kernel in no dtype.
    ABSENT = "absent"
    #: Skipped because a registered kernel raised Unsupported.
    DECLINED = "declined"
    #: Skipped because the case does not fit in memory, which makes the exit code 2.
    NO_ROOM = "no-room"
    #: phi-run itself went wrong, which makes the exit code 2.
    INTERNAL = "internal"


@dataclass(frozen=True)
class Mismatch:
    """The worst element of a wrong output. Values are text, since JSON has no NaN and no complex numbers."""

    output: str
    index: Shape
    got: str
    expected: str
    bound: str
    off: int
    total: int


class Sign(StrEnum):
    """The kinds of thing that are seen in a wrong call. reports/findings.py words each, and so shows its facts."""

    # What a kernel returned
    COUNT = auto()
    MISSING = auto()
    UNWANTED = auto()
    NOT_AN_ARRAY = auto()
    NOT_BARE = auto()
    NOT_A_LIST = auto()
    LAYOUT = auto()
    SHAPE = auto()
    DTYPE = auto()
    INDEX_DTYPE = auto()
    MALFORMED = auto()
    MALFORMED_CASE = auto()
    SPARSE_DIMS = auto()
    NNZ = auto()
    REORDERED = auto()
    UNSORTED = auto()
    EXTRA_ENTRY = auto()
    ABSENT_ENTRY = auto()
    PATTERN = auto()
    REPEATS = auto()
    UNCOALESCED = auto()
    NO_FILE = auto()
    FILE_SIZE = auto()

    # Memory
    OVERRUN = auto()
    OVERRUN_FAR = auto()
    SCRATCH = auto()
    MODIFIED = auto()
    MODIFIED_AT = auto()
    MODIFIED_BETWEEN = auto()
    RESHAPED = auto()
    ALIASES_INPUT = auto()
    ALIASES_OUTPUT = auto()
    ALIASES_ITSELF = auto()
    ALIASES_EARLIER = auto()
    NOT_A_VIEW = auto()
    MISLAID = auto()
    MONITORED = auto()
    UNREACHED = auto()

    # Errors
    RAISED = auto()
    RETURNED = auto()
    MUST_RAISE = auto()
    LACKS_TEXT = auto()
    EXITED = auto()
    TOLD = auto()

    # Values
    VALUE = auto()
    INPUTS = auto()
    UNDECIDED = auto()
    BROKEN = auto()
    RESIDUAL = auto()
    FORBIDDEN = auto()
    DISTRIBUTION = auto()
    CORRELATED = auto()
    UNREPEATABLE = auto()
    REPEATED = auto()
    SEED_IGNORED = auto()

    # Likely causes of wrong values
    UNWRITTEN = auto()
    UNWRITTEN_MANY = auto()
    STALE = auto()
    UNINITIALISED = auto()
    FLAKY = auto()
    CASE_FILE = auto()
    BOOL = auto()
    SATURATES = auto()
    HELD_BY = auto()
    NOT_IEEE = auto()
    MAKES_NAN = auto()
    ZERO = auto()
    SIGN_OF_ZERO = auto()
    CONJUGATED = auto()
    SCALED = auto()
    APPLIED_TWICE = auto()
    NOT_APPLIED = auto()
    LEFT_OUT = auto()
    ADDED_TWICE = auto()
    TRUNCATED = auto()
    TIE = auto()
    ACCUMULATED_IN = auto()
    COMPUTED_IN = auto()
    ROUNDED_INPUTS = auto()
    ALLOWED = auto()
    PRIVATE = auto()
    OTHER_ATTR = auto()
    DROPPED_INPUT = auto()
    MISTAKE = auto()

    # Work outside the timed call
    PREPARED = auto()
    WRITTEN_LATE = auto()
    READS_LATE = auto()
    ONLY_COPIES = auto()
    UNREACHABLE = auto()

    # Which call it was
    FURTHER_CALL = auto()
    STRIDED = auto()
    SWEPT = auto()
    PIECE = auto()
    FILES = auto()
    OFFSET = auto()
    THREADS = auto()
    SHARED = auto()
    AFTER_SHARED = auto()
    AFTER_OTHER = auto()
    AFTER_CHANGE = auto()
    CONCURRENT = auto()
    AFTER_TIMING = auto()


class Clue:
    """A sign, and the names and numbers that go with it."""

    def __init__(self, sign: Sign, *facts: Any) -> None:
        self.sign, self.facts = sign, facts


@dataclass(frozen=True)
class Finding:
    cause: Cause
    clues: tuple[Clue, ...]
    #: The output that is wrong, if one is.
    output: str = ""
    mismatch: Mismatch | None = None
    #: The process may be damaged, so the next case needs a new one.
    taints: bool = False
    #: Some calls with the same arguments were right.
    flaky: bool = False
    #: The rows of a map of a wrong sparse pattern.
    picture: tuple[str, ...] = ()

    @classmethod
    def of(cls, cause: Cause, sign: Sign, *facts: Any, taints: bool = False) -> "Finding":
        return cls(cause, (Clue(sign, *facts),), taints=taints)

    @classmethod
    def of_mismatch(cls, found: Mismatch, suffix: str) -> "Finding":
        """`suffix` is ".real" or ".imag" for a complex output."""
        facts = (found.output, list(found.index) or "", suffix, found.got, found.expected, found.bound)
        return cls(Cause.VALUES, (Clue(Sign.VALUE, *facts, found.off, found.total),), found.output, found)

    def moved(self, array: str = "", place: Shape | None = None, **changes: Any) -> "Finding":
        """With these changes to its mismatch. The message may name an `array` of the output, or another `place`."""
        assert self.mismatch is not None
        (value, *others), found = self.clues, replace(self.mismatch, **changes)
        name, index, *rest = Finding.of_mismatch(found, value.facts[2]).clues[0].facts
        value = Clue(Sign.VALUE, name + array, index if place is None else list(place), *rest)
        return replace(self, clues=(value, *others), mismatch=found)

    def noting(self, *clues: Clue) -> "Finding":
        return replace(self, clues=(*self.clues, *clues))
