"""The main loop of a worker process: one Executor, and requests from the parent until it hangs up."""

import ctypes
import faulthandler
import gc
import os
import resource
import signal
import sys
from multiprocessing.connection import Connection

from .pulse import Pulse

_PR_SET_PDEATHSIG = 1


def serve(connection: Connection, pulse: Pulse) -> None:
    from ...backends.errors import UsageError, foreign_traceback
    from .executor import Executor

    executor = None
    while True:
        try:
            method, arguments = connection.recv()
        except (EOFError, OSError):
            return
        try:
            if executor is None:
                executor, answer = Executor(*arguments, watch=lambda: pulse), None  # type: ignore
                gc.freeze()
                gc.enable()
            else:
                answer = getattr(executor, method)(*arguments)
            connection.send(answer)
        except UsageError as error:
            connection.send(UsageError(str(error)))
        except Exception as error:
            connection.send(UsageError(foreign_traceback(error)))


def main() -> None:
    # Linux kills this process with its parent, even while a kernel hangs.
    if prctl := getattr(ctypes.CDLL(None), "prctl", None):
        prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    faulthandler.enable(all_threads=False)
    faulthandler.register(signal.SIGUSR1, all_threads=False)
    # Imports make no garbage, and the collector would scan all that they make again and again.
    gc.disable()
    channel, shared = map(int, sys.argv[1:])
    os.set_inheritable(channel, False)
    serve(Connection(channel), Pulse(shared))


if __name__ == "__main__":
    main()
