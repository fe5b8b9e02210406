"""What kernels are written in, beside numba.cuda itself: pointers, and packs of neighbouring elements.

A kernel gets an array of indices as a flat pointer, read with `pointer[i]`. It gets values as a pointer to packs,
each of one element or of 16 bytes, and holds a pack in its accumulator's type: float32 for the half types, and
otherwise the dtype itself. The operations below keep that type, where Numba's arithmetic would widen it, so one
source serves every dtype and width.

    load(packs, i), store(packs, i, pack)   one access, converting from or to the stored dtype
    zero(packs)                             a pack of zeros, like those that `load` gives
    plus(a, b), times(a, b)                 lane by lane; a pack of one element meets every lane. Bools add by or
    scaled(pack, factor)                    times a real number; integers and bools are never scaled
    fit(pack, packs)                        the pack, or the sum of its lanes where `packs` are single elements
    shared_packs(packs)                     the block's dynamic shared memory, as packs like these
    present(pointer)                        False for an absent or empty array
    take_ticket(counters, i)                adds one atomically, and gives the count before
    quotient(a, b)                          a // b for a >= 0 and b > 0, without the code for other signs
"""

from importlib import import_module
from typing import Any

cuda: Any = import_module("numba.cuda")
SIMULATED = bool(import_module("numba").config.ENABLE_CUDASIM)

_target: Any = import_module(".packs_simulated" if SIMULATED else ".packs_compiled", __package__)

device_function = _target.device_function
load = _target.load
store = _target.store
zero = _target.zero
plus = _target.plus
times = _target.times
scaled = _target.scaled
fit = _target.fit
shared_packs = _target.shared_packs
present = _target.present
take_ticket = _target.take_ticket
quotient = _target.quotient
