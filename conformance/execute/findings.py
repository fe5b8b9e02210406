"""What can be found wrong with a call."""

from dataclasses import dataclass
from enum import StrEnum

from ...backends.tensors import Shape


class Cause(StrEnum):
    """The kind of reason for a verdict. Failures of one kernel with one cause are shown as one entry."""

    VALUES = "values"
    STRUCTURE = "structure"
    MEMORY = "memory"
    ERROR = "error"
    CRASH = "crash"
    TIMEOUT = "timeout"
    #: The case itself is wrong, which makes the exit code 2.
    BAD_CASE = "bad-case"
    #: Passed because the shared shape check refused the arguments, so no kernel ran.
    REFUSED = "refused"
    #: Skipped by a known-failures entry.
    LISTED = "listed"
    #: Skipped because the backend has the kernel in no dtype.
    ABSENT = "absent"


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


@dataclass(frozen=True)
class Finding:
    cause: Cause
    message: str
    mismatch: Mismatch | None = None
    #: The process may be damaged, so the next case needs a new one.
    taints: bool = False
    #: Some calls with the same arguments were right.
    flaky: bool = False
