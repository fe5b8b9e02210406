"""Workers, timing, the command line and the pytest plugin. `call` runs one kernel from Python."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .direct import call

__all__ = ["call"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that `phi-run --help` and the pytest plugin do not pay for NumPy.
    if name != "call":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .direct import call

    globals()["call"] = call
    return call
