"""Runs the threads of a simulated block one at a time, each as far as its next barrier."""

import threading
from collections.abc import Callable, Sequence
from typing import Any

#: Runs one thread of the block, by number, on the given host thread.
Body = Callable[[Any, int], None]


class DivergentBarrier(RuntimeError):
    """Some threads of a block returned while others waited at a barrier."""

    def __init__(self) -> None:
        super().__init__("only some threads of a block reached cuda.syncthreads()")


class Lockstep:
    """The order is fixed, so a missing barrier fails on every run rather than on some.

    The first thread runs on the caller's stack and leads: at each of its barriers it passes the turn down the line
    of followers, and gets it back from the last. If it meets no barrier, the rest need no stack of their own.
    """

    def __init__(self) -> None:
        self._turns = [_taken_lock()]
        self._seat = threading.local()
        self._order: Sequence[int] = ()
        self._body: Body = lambda host, thread: None
        self._waiting: set[int] = set()
        self._followed = self._leading = self._abandoned = False
        self._error: BaseException | None = None

    def run(self, body: Body, order: Sequence[int]) -> None:
        self._body, self._order, self._error = body, order, None
        self._followed = self._abandoned = False
        host = threading.current_thread()
        try:
            self._leading = True
            body(host, order[0])
            self._leading = False
            if self._followed:
                self._round()
                if self._waiting:
                    raise DivergentBarrier
            else:
                for thread in order[1:]:
                    body(host, thread)
        finally:
            if self._waiting:
                self._abandoned = True
                self._pass_turn(0)
                self._turns[0].acquire()

    def barrier(self) -> None:
        if seat := getattr(self._seat, "number", 0):
            self._waiting.add(seat)
            self._pass_turn(seat)
            self._turns[seat].acquire()
            self._waiting.discard(seat)
            if self._abandoned:
                raise DivergentBarrier
            return
        if not self._leading:
            raise DivergentBarrier
        while len(self._turns) < len(self._order):
            self._turns.append(_taken_lock())
            threading.Thread(target=self._follow, args=(len(self._turns) - 1,), daemon=True).start()
        self._followed = True
        self._round()
        if len(self._waiting) < len(self._order) - 1:
            raise DivergentBarrier

    def _round(self) -> None:
        self._pass_turn(0)
        self._turns[0].acquire()
        if self._error:
            raise self._error

    def _pass_turn(self, seat: int) -> None:
        seat += 1
        while self._abandoned and seat < len(self._order) and seat not in self._waiting:
            seat += 1
        self._turns[seat % len(self._order)].release()

    def _follow(self, seat: int) -> None:
        self._seat.number = seat
        host = threading.current_thread()
        while self._turns[seat].acquire():
            try:
                self._body(host, self._order[seat])
            except BaseException as error:
                self._error = self._error or error
            self._pass_turn(seat)


def _taken_lock() -> Any:
    lock = threading.Lock()
    lock.acquire()
    return lock
