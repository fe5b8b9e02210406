"""Standard output and error that outlive their reader, so that a closed pipe or a full disk stops no run."""

import io
import os
import sys
from typing import Any


class Outlet(io.FileIO):
    """Drops what cannot be written."""

    #: Why output was lost. A reader that has had enough, such as `head`, is no loss.
    error: OSError | None = None

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            pass
        except OSError as error:
            self.error = error
        return len(data)


def guard(name: str) -> Outlet:
    """Put an Outlet under sys.stdout or sys.stderr. Python sets one that was closed to None."""
    stream = getattr(sys, name)
    outlet = Outlet(stream.fileno(), "w", closefd=False) if stream else Outlet(os.devnull, "w")
    encoding = stream.encoding if stream else "utf-8"
    setattr(sys, name, io.TextIOWrapper(io.BufferedWriter(outlet), encoding, "replace", line_buffering=True))
    return outlet
