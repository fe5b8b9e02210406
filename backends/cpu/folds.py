"""Steps that sums and peaks along a row share."""

from operator import add

from .lanes import Lanes, formula, where
from .mathematics import larger


@formula
def within(x: Lanes, left: Lanes, otherwise: Lanes) -> Lanes:
    """With `otherwise` past the row's end. `left` must fit in 32 bits, or be cut to that."""
    return where(x.places() < left, x, otherwise)


@formula
def summed(x: Lanes) -> Lanes:
    return x.folded(add)


@formula
def highest(x: Lanes) -> Lanes:
    return x.folded(larger)


@formula
def minus(x: Lanes, y: Lanes) -> Lanes:
    return x - y


@formula
def over(x: Lanes, y: Lanes) -> Lanes:
    return x / y
