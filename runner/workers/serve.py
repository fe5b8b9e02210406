"""The main loop of a worker process: one Executor, and requests from the parent until it hangs up."""

import faulthandler
import fcntl
import gc
import logging
import os
import resource
import select
import signal
import sys
from multiprocessing.connection import Connection

from .pulse import Pulse


class _Notices(logging.Handler):
    """Tells the user why a backend is slow to load, since what a worker prints is not shown."""

    def __init__(self, connection: Connection) -> None:
        super().__init__()
        self._connection = connection

    def emit(self, record: logging.LogRecord) -> None:
        self._connection.send(record.getMessage())


def serve(name: str, connection: Connection, pulse: Pulse) -> None:
    """Unasked, it sends any notices, then None once the backend has loaded. Any answer may be a UsageError."""
    from ...backends.errors import BackendUnavailable, UsageError, foreign_traceback
    from .executor import Executor

    executor = request = None
    while True:
        try:
            if executor and request:
                connection.send(request.served(executor))
            else:
                logging.getLogger("phi_run").addHandler(notices := _Notices(connection))
                executor = Executor(name, watch=lambda: pulse)
                logging.getLogger("phi_run").removeHandler(notices)
                gc.freeze()
                gc.enable()
                connection.send(None)
        except BackendUnavailable as error:
            connection.send(error)
        except UsageError as error:
            connection.send(UsageError(str(error)))
        except Exception as error:
            connection.send(UsageError(foreign_traceback(error)))
        try:
            request = connection.recv()
        except (EOFError, OSError):
            return


def _end_with_parent(lifeline: int) -> None:
    """When the parent's end of this pipe closes, Linux kills this process and all that it started, even in a hang."""
    os.set_inheritable(lifeline, False)
    if hasattr(fcntl, "F_SETSIG"):
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    closed = select.poll()
    closed.register(lifeline)
    if closed.poll(0):
        sys.exit()


def main() -> None:
    channel, shared, lifeline = map(int, sys.argv[1:4])
    _end_with_parent(lifeline)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    faulthandler.enable(all_threads=False)
    faulthandler.register(signal.SIGUSR1, all_threads=False)
    # Imports make no garbage, and the collector would scan all that they make again and again.
    gc.disable()
    os.set_inheritable(channel, False)
    serve(sys.argv[4], Connection(channel), Pulse(shared))


if __name__ == "__main__":
    main()
