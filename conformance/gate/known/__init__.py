"""Known failures: which failures an entry excuses, when it is stale, and how a list is written."""

from .matching import GLOBS, Known, among, listed

__all__ = ["GLOBS", "Known", "among", "listed"]
