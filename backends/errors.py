"""What a kernel may raise, and the error for a wrong request."""

import difflib
import re
import traceback
from collections.abc import Iterable
from pathlib import Path

#: How the message for an error in the harness starts.
OUR_ERROR = "phi-run's own error, not the kernel's"
_ADAPTER = re.compile(r"/backends/(phi|paddle|native|emulator)/\w+\.py$|/backends/cuda/library\.py$")


class InvalidArgument(ValueError):
    """The arguments break a rule of the kernel."""


class Unimplemented(NotImplementedError):
    """PHI's error for a kernel that is registered but has no body."""


class Unsupported(Exception):
    """The backend cannot express this input: a counted, visible skip."""


class Unregistered(Unsupported):
    """A kernel that does not declare its dtypes turns out to lack this one."""


class NotSent(Unsupported):
    """Paddle would send this call to another registration of the kernel."""


class TooLarge(Unsupported):
    """An emulator would take too long over the call, and so over any larger one."""


class DeviceFault(Exception):
    """What a device's monitor saw a kernel do. Made of the kind of fault with its place, and the whole message."""

    def __str__(self) -> str:
        return self.args[1]


class Unsettled(DeviceFault):
    """It may be harmless, which the monitor can tell if the call is made again."""


class UsageError(ValueError):
    """A wrong flag, file or backend. It is shown without a traceback, and the exit code is 2."""


class Unavailable(UsageError):
    """A backend cannot run on this machine. The message says why."""


class BackendUnavailable(Unavailable):
    """Made of the backend's name and the reason."""

    @property
    def reason(self) -> str:
        return self.args[1]

    def __str__(self) -> str:
        return f"backend {self.args[0]} is unavailable: {self.reason}"


class Misspecified(UsageError):
    """A specification is wrong. The message starts with its file and line."""


def suggestion(name: object, known: Iterable[str]) -> str:
    """The clause that offers the nearest valid name, or "" if none is near."""
    by_lower = {each.lower(): each for each in known}
    nearest = difflib.get_close_matches(str(name).lower(), by_lower, n=1, cutoff=0.5)
    return f"; did you mean {by_lower[nearest[0]]!r}?" if nearest else ""


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """Word the refusal of a name, with the nearest valid one."""
    names = list(dict.fromkeys(known))
    choices = f"; choose from {', '.join(names)}" if names else "; there is none"
    return f"unknown {what} {name!r}{suggestion(name, names) or choices}"


def is_harness(filename: str) -> bool:
    """Whether a file is the import system's or phi-run's own. The built-in backends are under test, so they are not."""
    path, protocol = Path(filename), Path(__file__).parent
    stages = [protocol.with_name(name) for name in ("conformance", "runner")]
    return filename.startswith("<frozen") or path.parent == protocol or any(map(path.is_relative_to, stages))


def is_ours(filename: str) -> bool:
    """Whether a file is the harness's, or only passes a call on to compiled code."""
    return is_harness(filename) or (
        Path(filename).is_relative_to(Path(__file__).parent) and bool(_ADAPTER.search(filename))
    )


def kernels_traceback(error: BaseException) -> str:
    """Of an error that a kernel raised. That of compiled code has no Python frames to show, but may have more lines."""
    compiled = all(is_ours(frame.filename) for frame in traceback.extract_tb(error.__traceback__))
    if compiled and isinstance(error, RuntimeError | ValueError | OSError | MemoryError):
        return str(error).strip().partition("\n")[2].strip()
    return foreign_traceback(error)


def foreign_traceback(error: BaseException) -> str:
    """The traceback of `error` from the first frame that is not the harness's."""
    frames = error.__traceback__
    while frames and is_harness(frames.tb_frame.f_code.co_filename):
        if frames.tb_next is None and not isinstance(error, SyntaxError):
            break
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames)).rstrip()
