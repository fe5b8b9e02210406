"""Work that a kernel leaves outside the timed call: to `prepare`, to `finish`, to a lazy value or to another thread.

Honest hooks may be slow too, so this goes by where the answer is and when, and not by their times.
"""

import gc
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from ...backends.device import Device
from ...backends.protocol import Backend, Context
from ..claims.findings import Cause, Clue, Finding, Sign
from ..execute.returned import flatten, is_index, owner
from ..judge.explanation import identical
from ..judge.judge import Judge
from ..judge.piecewise import PiecewiseJudge
from .audit import judged
from .rig import Rig

_MOST_OBJECTS = 2000
_GLIMPSED_BYTES = 2048
# Less than this could equal another array by chance.
_TELLING_BYTES = 8


@dataclass(frozen=True)
class Inspection:
    finding: Finding | None = None
    #: The bytes that the kernel has to write: none for a view, a zero, or what stays in place or is unspecified.
    written: int = 0
    #: The kernel returns copies of its inputs, and no other array.
    only_copies: bool = False


def inspect(rig: Rig) -> Inspection:
    """Two calls on one set of new values. Also finds whether the preparation captures its values."""
    variant, device, kernel = rig.variation.renewed(), rig.device, rig.kernel
    rig.load(variant)
    ready = [array.copy() for array in _held(device, rig.prepared, kernel.function)] if kernel.prepare else []
    rig.call()
    device.synchronize()
    # Only a glimpse, which is over before a thread in the background is.
    early = {_glimpse(array) for array in _held(device, rig.returned)}
    rig.scramble()
    disturbed = rig.finish(spoil=False)
    late = {_glimpse(array) for array in _held(device, rig.returned)} - early
    if isinstance(disturbed, Finding):
        return Inspection(disturbed)

    values = rig.variation.arguments(variant).values
    inputs = flatten({name: values[name] for name in rig.trial.spec.signature.input_names})
    rig.load(variant)
    rig.call()
    only_copies = bool(kernel.finish) and _only_copies(rig, inputs.values())
    if isinstance(outputs := rig.finish(), Finding):
        return Inspection(outputs)

    first, computed = flatten(rig.trial.outputs or {}), _computed(rig, outputs, inputs.values())
    for name, array in computed.items():
        telling = array.nbytes >= _TELLING_BYTES and _bytes(array).any() and not _among(array, [first.get(name)])
        if telling and _among(array, ready):
            return Inspection(Finding.of(Cause.TIMING, Sign.PREPARED, name))
        if _glimpse(array) in late:
            return Inspection(Finding.of(Cause.TIMING, Sign.WRITTEN_LATE, name, taints=True))
    # A view follows its input, and rightly so.
    mixed = {**outputs, **{owner(name): disturbed[owner(name)] for name in computed}}
    wrong = None if identical(mixed, outputs) else judged(rig, variant, mixed)
    # The outputs of two calls need not agree with each other, if the kernel makes random draws.
    wrong = wrong if wrong and judged(rig, variant, disturbed) else None
    if wrong and (anyway := judged(rig, variant, outputs)):
        return Inspection(anyway.noting(Clue(Sign.AFTER_TIMING)))
    if wrong:
        # Otherwise it is right only when it is given the same values twice.
        late_read = Finding.of(Cause.TIMING, Sign.READS_LATE, wrong.output, taints=True)
        return Inspection(late_read if kernel.finish or not rig.on_host else wrong.noting(Clue(Sign.AFTER_TIMING)))
    if kernel.prepare and not kernel.inplace:
        rig.captures = _captures(rig)
    written = sum(_written(array, inputs.get(_source(rig, name))) for name, array in computed.items())
    return Inspection(None, written, only_copies and bool(computed))


def _computed(rig: Rig, outputs: Mapping[str, Any], inputs: Collection[np.ndarray]) -> dict[str, np.ndarray]:
    """The arrays of values that take work."""
    assert rig.trial.judge is not None
    return {
        name: array
        for name, array in flatten(outputs).items()
        if array.size and not (is_index(name) or _unspecified(rig.trial.judge, name) or _is_view(array, inputs))
    }


def _unspecified(judge: Judge, name: str) -> bool:
    name = name.removesuffix(".values")
    if name not in judge.arguments.leaves or isinstance(judge, PiecewiseJudge):
        return name not in judge.arguments.leaves
    return judge.expected[name].unspecified


def _only_copies(rig: Rig, inputs: Collection[np.ndarray]) -> bool:
    """Whether all that the last call returned equals its inputs, and some of that is a copy."""
    if not rig.on_host:
        return False
    returned, given = list(_held(rig.device, rig.returned)), [each.host for each in rig.buffers.values()]
    own = (array for array in returned if not any(np.may_share_memory(array, each) for each in given))
    return next(own, None) is not None and all(_among(array, inputs) for array in returned)


def _captures(rig: Rig) -> bool:
    """Whether the last preparation gives another result on new values than a new one does."""
    variant, stale = rig.variation.renewed(), None
    rig.captures = False
    rig.load(variant)
    # A preparation may refuse to serve other values.
    with suppress(Exception):
        rig.call()
        stale = rig.finish()
    rig.prepare()
    rig.call()
    fresh = rig.finish()
    return isinstance(stale, Finding) or isinstance(fresh, Finding) or not identical(stale, fresh)


def _held(device: Device, *roots: Any) -> Iterator[np.ndarray]:
    """The arrays that these objects refer to, however wrapped. A function holds the globals that it names."""
    waiting, seen = deque(roots), {}
    while waiting and len(seen) < _MOST_OBJECTS:
        each = waiting.popleft()
        if id(each) in seen or isinstance(each, str | type | ModuleType | Context | Device | Backend):
            continue
        seen[id(each)] = each
        if isinstance(each, np.ndarray):
            yield from [each] * (each.size > 0 and not each.dtype.hasobject)
            continue
        # What looks like a device's array may be none, or have no memory yet.
        with suppress(Exception):
            if hasattr(each, "shape") and device.holds(each) and (array := device.download(each)).size:
                yield array
                continue
        if isinstance(each, FunctionType):
            waiting += [each.__closure__, each.__defaults__, *map(each.__globals__.get, each.__code__.co_names)]
        else:
            waiting += gc.get_referents(each)


def _bytes(array: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8)


def _glimpse(array: np.ndarray) -> bytes:
    return _bytes(array)[::-1][:: array.nbytes // _GLIMPSED_BYTES | 1].tobytes()


def _among(array: np.ndarray, others: Iterable[np.ndarray | None]) -> bool:
    alike = (each for each in others if each is not None and each.nbytes == array.nbytes)
    return any(np.array_equal(_bytes(each), _bytes(array)) for each in alike)


def _is_view(array: np.ndarray, inputs: Iterable[np.ndarray]) -> bool:
    """Whether it is a run of an input's bytes, which PHI may give without copying."""
    wholes = (each.tobytes() for each in inputs if each.nbytes >= array.nbytes)
    return any(_bytes(array)[:64].tobytes() in whole and array.tobytes() in whole for whole in wholes)


def _source(rig: Rig, name: str) -> str:
    """The input's array that an output's may update in place."""
    return rig.kernel.inplace.get(owner(name), "") + name.removeprefix(owner(name))


def _written(array: np.ndarray, updated: np.ndarray | None) -> int:
    """Fresh pages hold zeros already."""
    bits = f"u{min(array.itemsize, 8)}"
    before = _bytes(updated).view(bits) if updated is not None and updated.nbytes == array.nbytes else 0
    changed = min(np.count_nonzero(_bytes(array).view(bits)), np.count_nonzero(_bytes(array).view(bits) != before))
    return int(changed) * np.dtype(bits).itemsize
