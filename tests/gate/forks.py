"""A process for each task, since some specimens corrupt the heap or keep state. Forking saves the imports."""

import os
import sys
import traceback

from threadpoolctl import threadpool_limits


def exit_codes(tasks, jobs):
    """Call each of `tasks` in a child, `jobs` at a time. Returns their exit codes, by the same keys."""
    running, codes = {}, {}

    def reap():
        pid, status = os.wait()
        codes[running.pop(pid)] = os.waitstatus_to_exitcode(status)

    threadpool_limits(1)
    for key, task in tasks.items():
        if len(running) == jobs:
            reap()
        sys.stdout.flush()
        pid = os.fork()
        if pid == 0:
            os._exit(_exit_code(task))
        running[pid] = key
    while running:
        reap()
    return codes


def _exit_code(task):
    try:
        return task() or 0
    except SystemExit as stop:
        return stop.code or 0
    except BaseException:
        traceback.print_exc()
        return os.EX_SOFTWARE
    finally:
        sys.stdout.flush()
