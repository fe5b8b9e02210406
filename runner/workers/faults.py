"""Whose fault an exception is that the harness did not expect: the backend's, or phi-run's own."""

import sys
import traceback
from itertools import pairwise
from pathlib import Path
from types import FrameType

from ...backends.device import HOST, Device
from ...backends.errors import OUR_ERROR, foreign_traceback, is_harness
from ...conformance.claims.findings import Cause, Finding, Sign
from ...conformance.judge.records import Verdict
from ...conformance.judge.trial import Outcome

#: The stages that call a backend's code. The others only make inputs and judge outputs.
_CALLERS = ("phi_run.backends", "phi_run.conformance.execute", "phi_run.conformance.bench")
#: What the harness itself computes with.
_LIBRARIES = {"numpy", "scipy", "ml_dtypes", "numba", "threadpoolctl", *sys.stdlib_module_names}


def _module(frame: FrameType) -> str:
    return frame.f_globals.get("__name__", "")


def _is_library(frame: FrameType) -> bool:
    return _module(frame).partition(".")[0] in _LIBRARIES


def _is_the_backends(error: BaseException) -> bool:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    if any(isinstance(self := frame.f_locals.get("self"), Device) and self is not HOST for frame in frames):
        return True
    frames = [frame for frame in frames if not _is_library(frame)]
    entry = next((caller for caller, frame in pairwise(frames) if not is_harness(frame.f_code.co_filename)), None)
    return entry is not None and _module(entry).startswith(_CALLERS)


def unexpected(error: BaseException, when: str = "outside the kernel's call") -> Outcome:
    what = f"{type(error).__name__}: {error}"
    if _is_the_backends(error):
        finding = Finding.of(Cause.ERROR, Sign.TOLD, f"raised {when}: {what}", taints=True)
        return Outcome(Verdict.FAIL, finding, detail=foreign_traceback(error))
    frame, line = [each for each in traceback.walk_tb(error.__traceback__) if not _is_library(each[0])][-1]
    file = frame.f_code.co_filename
    where = f"at {'/'.join(Path(file).parts[-2:])}" if is_harness(file) else f"in code that it was given, at {file}"
    return our_own(f"{what} ({where}:{line})", "".join(traceback.format_exception(error)).rstrip())


def our_own(what: str, detail: str) -> Outcome:
    finding = Finding.of(Cause.INTERNAL, Sign.TOLD, f"{OUR_ERROR}: {what}", taints=True)
    return Outcome(Verdict.ERROR, finding, detail=detail)
