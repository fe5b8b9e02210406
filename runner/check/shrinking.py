"""Shrinks a failing case by its extents. Hypothesis bisects, and so misses a fault that comes only at some sizes."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from math import prod

from ...conformance.files.case import Case, Generated
from ...conformance.inputs.instances import instance
from ...conformance.inputs.strategies import Drawn
from ...conformance.spec.signature import Signature

# Every extent below each of these is tried in turn: first the few that make all later calls cheap, then up to past
# 1024, the largest block in common use.
_SCANS = (3, 1100)


def shrink(signature: Signature, drawn: Drawn, fails: Callable[[Case], bool]) -> None:
    """Calls `fails` on smaller cases, going on from each that does, until no size can be lowered."""
    # A sparse input's count of entries is a size too, under a name that no symbol can have.
    sources = drawn.case.inputs.items()
    entries = {f"{name}.nnz": each.nnz for name, each in sources if isinstance(each, Generated) and each.nnz}
    sizes, tried = {**drawn.sizes, **entries}, set()
    for scan in _SCANS:
        lowered = True
        while lowered:
            lowered = False
            for smaller in _smaller(sizes, scan):
                if (key := tuple(smaller.values())) not in tried:
                    tried.add(key)
                    if lowered := fails(_resized(signature, drawn, smaller)):
                        sizes = smaller
                        break


def _smaller(sizes: Mapping[str, int], scan: int) -> Iterator[dict[str, int]]:
    """Each size lowered alone, and equal ones together, for a fault that needs a square."""
    equal = [tuple(name for name in sizes if sizes[name] == size) for size in sizes.values()]
    for names in dict.fromkeys([*equal, *((name,) for name in sizes)]):
        size = sizes[names[0]]
        steps = [1 << bits for bits in range(size.bit_length())]
        for value in sorted({*range(min(size, scan)), *(size - step for step in steps), *(size % s for s in steps)}):
            yield {**sizes, **dict.fromkeys(names, value)}


def _resized(signature: Signature, drawn: Drawn, sizes: Mapping[str, int]) -> Case:
    """All that was drawn, in other shapes."""
    before, after = (instance(signature, drawn.form, each, drawn.case.name) for each in (drawn.sizes, sizes))
    inputs = {}
    for name, source in drawn.case.inputs.items():
        fresh = after.inputs.get(name)
        if isinstance(source, Generated) and isinstance(fresh, Generated) and fresh.shape is not None:
            cells = prod(fresh.shape[: len(fresh.shape) - fresh.dense_dims])
            fresh = replace(source, shape=fresh.shape, nnz=source.nnz and min(sizes[f"{name}.nnz"], cells))
        inputs[name] = None if source is None else fresh
    moved = {name: value for name, value in after.attrs.items() if value != before.attrs.get(name)}
    return replace(drawn.case, inputs=inputs, attrs={**drawn.case.attrs, **moved})
