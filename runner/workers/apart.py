"""Calls that may corrupt the heap, made in a process that is then thrown away."""

import os
import pickle
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from ...conformance.claims.findings import Cause
from ...conformance.inputs.when import when
from ...conformance.judge.records import Failure, Result, Verdict

Answer = TypeVar("Answer")


def in_a_fork(work: Callable[[], Answer]) -> Answer | int:
    """What `work` gives in a copy of this process, or the exit status of a copy that gave nothing."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            # GNU OpenMP would wait for the pool of the thread that forked, whose other threads are not copied.
            thread = threading.Thread(target=_send, args=(work, writer))
            thread.start()
            thread.join()
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, "rb") as pipe:
        sent = pipe.read()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    try:
        return pickle.loads(sent)
    except Exception:
        return status


def _send(work: Callable[[], object], descriptor: int) -> None:
    with open(descriptor, "wb") as pipe:
        pickle.dump(work(), pipe)


def joined(safe: Result, apart: Result, withheld: Mapping[str, Any], conditions: Sequence[str]) -> Result:
    """One row, from the run that left out the calls that meet these conditions, and the run that made them.

    Damage shows anywhere later, even in the judge. So what went wrong only in the second run is laid on such a call:
    the one that failed, or else the first, whose facts are `withheld`.
    """
    if apart.verdict is Verdict.ERROR:
        apart = replace(apart, verdict=Verdict.CRASH, cause=Cause.CRASH)
    found = apart.failures
    if apart.verdict.breaks and not found:
        found = (Failure(apart.cause or Cause.CRASH, apart.message, final=True),)
    blamed = (
        each if any(when(text).holds(each.facts) for text in conditions) else replace(each, facts=withheld)
        for each in found
        if not any((each.cause, each.output, each.facts) == (old.cause, old.output, old.facts) for old in safe.failures)
    )
    return replace(
        safe if safe.verdict.breaks else apart,
        failures=(*safe.failures, *blamed),
        met=tuple(sorted({*safe.met, *apart.met})),
        calls=tuple(dict.fromkeys(safe.calls + apart.calls)),
        calls_left=apart.calls_left or (safe.calls_left and any(each.final for each in (*safe.failures, *found))),
    )
