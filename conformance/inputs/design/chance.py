"""Calls at random, from the factors of the design, for `fuzz`."""

from collections.abc import Sequence
from random import Random

from ....backends.tensors import Layout
from ...spec.forms import Role
from ...spec.signature import Signature
from .calls import NNZ, Call
from .extents import LEVELS
from .factors import MEMORY, Factor, Reach

# The product of a call's extents, and the most that one may be: 2^14 + 1.
_ELEMENTS, _EXTENT_BITS = 1 << 18, 14
_SHARES = {Role.MAIN: 12, Role.VARIANT: 4, Role.CORNER: 1, Role.RARE: 1}


def random_call(signature: Signature, factors: Sequence[Factor], chance: Random) -> Call:
    [at] = chance.choices(range(len(signature.forms)), [_SHARES[form.role] for form in signature.forms])
    symbols, sizes, room = signature.forms[at].symbols, {}, _ELEMENTS
    for symbol in chance.sample(symbols, len(symbols)):
        sizes[symbol] = _extent(chance, room if len(symbols) < 7 else min(room, 9))
        room //= max(sizes[symbol], 1)
    sizes = {symbol: sizes[symbol] for symbol in symbols}
    if any(each.layout is not Layout.DENSE for each in signature.inputs):
        sizes[NNZ] = _extent(chance, _ELEMENTS)
    levels = {}
    # A case file has no word for how memory is placed. Its cases are called again, and on strided views.
    for factor in (factor for factor in factors if factor.name != MEMORY and factor.allowed[at]):
        allowed = factor.allowed[at]
        paths = [each for each in allowed if each == allowed[0] or factor.levels[each].reach is Reach.PATH]
        levels[factor.name] = chance.choice(paths if chance.random() < 0.5 else allowed)
    return Call(at, sizes, levels)


def _extent(chance: Random, most: int) -> int:
    """One of the design's levels, one just by a power of two, where faults gather, or any other."""
    top = min(2 ** chance.randint(0, _EXTENT_BITS) + 1, most)
    level = [each for each in chance.choice(list(LEVELS)) if each <= most] or [most]
    return chance.choice([chance.choice(level), max(0, top - chance.randrange(3)), *[chance.randint(0, top)] * 2])
