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


def serve(name: str, connection: Connection, pulse: Pulse) -> None:
    """The first answer, which nobody asks for, says that the backend has loaded. Any may be a UsageError."""
    from ...backends.errors import UsageError, foreign_traceback
    from .executor import Executor

    executor = request = None
    while True:
        try:
            if executor and request:
                connection.send(request.answer(executor))
            else:
                executor = Executor(name, watch=lambda: pulse)
                gc.freeze()
                gc.enable()
                connection.send(None)
        except UsageError as error:
            connection.send(UsageError(str(error)))
        except Exception as error:
            connection.send(UsageError(foreign_traceback(error)))
        try:
            request = connection.recv()
        except (EOFError, OSError):
            return


def main() -> None:
    # Linux kills this process with its parent, even while a kernel hangs.
    if prctl := getattr(ctypes.CDLL(None), "prctl", None):
        prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    faulthandler.enable(all_threads=False)
    faulthandler.register(signal.SIGUSR1, all_threads=False)
    # Imports make no garbage, and the collector would scan all that they make again and again.
    gc.disable()
    channel, shared = map(int, sys.argv[1:3])
    os.set_inheritable(channel, False)
    serve(sys.argv[3], Connection(channel), Pulse(shared))


if __name__ == "__main__":
    main()
