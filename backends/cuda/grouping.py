"""A counting sort of sparse entries by row or column."""

from typing import Any, NamedTuple

from .copies import clear
from .launch import Launcher
from .packs import cuda, take_ticket
from .scan import INT64, scan


class Groups(NamedTuple):
    """The entries with key k are order[starts[k]:starts[k + 1]]. An Absent order is 0, 1, 2 and so on."""

    keys: Any
    starts: Any
    order: Any


@cuda.jit
def count_keys(count: int, keys: Any, groups: int, counts: Any, tickets: Any) -> None:
    """counts[groups] becomes non-zero if the keys are out of order."""
    for entry in range(cuda.grid(1), count, cuda.gridsize(1)):
        key = keys[entry]
        tickets[entry] = take_ticket(counts, key)
        if entry > 0 and keys[entry - 1] > key:
            counts[groups] = 1


@cuda.jit
def place_entries(count: int, keys: Any, groups: int, counts: Any, tickets: Any, starts: Any, order: Any) -> None:
    shuffled = counts[groups]
    for entry in range(cuda.grid(1), count, cuda.gridsize(1)):
        order[starts[keys[entry]] + tickets[entry] if shuffled else entry] = entry


def group(gpu: Launcher, keys: Any, groups: int) -> Groups:
    """Group entries by their keys, all below `groups`.

    Keys that are in order keep it, which is how a sorted input stays sorted. Otherwise the order within a group is
    that in which the atomics landed. The device decides which, so the host never waits.
    """
    nnz = keys.size
    counts, tickets, order = (gpu.scratch((size,), INT64) for size in (groups + 1, nnz, nnz))
    clear(gpu, counts)
    gpu.each(count_keys, nnz, keys, groups, counts, tickets)
    starts = scan(gpu, counts, groups)
    gpu.each(place_entries, nnz, keys, groups, counts, tickets, starts, order)
    return Groups(keys, starts, order)
