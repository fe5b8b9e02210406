"""One kernel, called from several threads at once."""

import gc
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from typing import Any

from ...backends.protocol import Backend
from ..inputs.arguments import Arguments
from ..spec.signature import Signature
from .arena import POISONS
from .subject import Call, Subject

#: For each round, how many of a kernel's first lines of Python the callers run in step. Without that a short call
#: ends before the next thread wakes. Compiled code overlaps best when left alone.
_LINES_IN_STEP = (400, 0, 0)
# A caller that is this late is taken to wait for a lock that another holds, so all go on at their own pace.
_PATIENCE_SECONDS = 0.25


def together(backend: Backend, signature: Signature, callers: Sequence[Arguments]) -> list[tuple[int, Call]]:
    """Each call of each caller, with that caller's place in `callers`. Raises KernelRaised."""
    start, step, most = threading.Barrier(len(callers)), threading.Barrier(len(callers)), 0

    @contextmanager
    def at_once() -> Iterator[None]:
        lines = count()

        def keep_step(frame: Any, event: str, _: Any) -> Any:
            if event == "line":
                with suppress(threading.BrokenBarrierError):
                    step.wait(_PATIENCE_SECONDS)
                if step.broken or next(lines) >= most:
                    return sys.settrace(None)
            return keep_step

        with suppress(threading.BrokenBarrierError):
            start.wait()
        sys.settrace(keep_step if most else None)
        try:
            yield
        finally:
            sys.settrace(None)
            step.abort()

    subjects = [Subject(backend, signature, 1, at_once) for _ in callers]

    def call(at: int) -> tuple[int, Call]:
        try:
            return at, subjects[at].call(callers[at], POISONS[0])
        except BaseException:
            start.abort()
            raise

    calls = []
    with ExitStack() as stack, ThreadPoolExecutor(len(callers)) as pool:
        # Python 3.11 can crash if it collects garbage while a generator is traced.
        stack.callback(gc.enable if gc.isenabled() else gc.disable)
        gc.disable()
        for most in _LINES_IN_STEP:  # noqa: B007
            calls += pool.map(call, range(len(callers)))
    return calls
