"""One kernel, called from several threads at once."""

import gc
import sys
import threading
import time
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

#: For each round, how many of a kernel's first lines of Python let the other callers run. Without that a short call
#: ends before the next thread wakes. Compiled code overlaps best with no pauses.
_PAUSES = (150, 0, 0)


def together(backend: Backend, signature: Signature, callers: Sequence[Arguments]) -> list[tuple[int, Call]]:
    """Each call of each caller, with that caller's place in `callers`. Raises KernelRaised."""
    barrier, pauses = threading.Barrier(len(callers)), 0

    @contextmanager
    def at_once() -> Iterator[None]:
        lines = count()

        def pause(*_: Any) -> Any:
            time.sleep(1e-5)
            return pause if next(lines) < pauses else sys.settrace(None)

        with suppress(threading.BrokenBarrierError):
            barrier.wait()
        sys.settrace(pause if pauses else None)
        try:
            yield
        finally:
            sys.settrace(None)

    subjects = [Subject(backend, signature, 1, at_once) for _ in callers]

    def call(at: int) -> tuple[int, Call]:
        try:
            return at, subjects[at].call(callers[at], POISONS[0])
        except BaseException:
            barrier.abort()
            raise

    calls = []
    with ExitStack() as stack, ThreadPoolExecutor(len(callers)) as pool:
        # Python 3.11 can crash if it collects garbage while a generator is traced.
        stack.callback(gc.enable if gc.isenabled() else gc.disable)
        gc.disable()
        for pauses in _PAUSES:  # noqa: B007
            calls += pool.map(call, range(len(callers)))
    return calls
