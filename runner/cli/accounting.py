"""Why each of Paddle's kernels that has no specification has none."""

import tomllib
from collections.abc import Collection
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from multiprocessing import get_context

from ...backends.names import missing_extra
from ...cases import SHIPPED

NEWER = "The installed Paddle has it, and the CPU build of 3.3.1 does not"


def _registered() -> list[str]:
    import warnings

    with warnings.catch_warnings(action="ignore"):
        from paddle.base import core

    return list(core._get_registered_phi_kernels())  # pyright: ignore[reportAttributeAccessIssue]


def _installed() -> list[str]:
    """In a process of its own, since a vendor's Paddle may not survive its import here."""
    if not missing_extra("paddle"):
        with suppress(ImportError, BrokenProcessPool), ProcessPoolExecutor(1, get_context("spawn")) as pool:
            return pool.submit(_registered).result()
    return []


def unspecified(specified: Collection[str]) -> dict[str, list[str]]:
    """By reason. They are those of the installed Paddle, or without one, of 3.3.1."""
    listed = tomllib.loads((SHIPPED / "unspecified.toml").read_text("utf-8"))
    reasons = {name: reason for reason, names in listed.items() for name in names.split()}
    found: dict[str, list[str]] = {reason: [] for reason in (*listed, NEWER)}
    for name in sorted(set(_installed() or reasons).difference(specified)):
        found[reasons.get(name, NEWER)].append(name)
    return {reason: names for reason, names in found.items() if names}
