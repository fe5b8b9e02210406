"""The gradients of each order of a function of one operand, from its derivatives.

A complex gradient is the conjugate one. An input that is absent, and a derivative that is None, count as zero.
"""

from functools import reduce
from operator import add, mul

import numpy as np

from .arithmetic import arithmetic
from .balls import Ball
from .functions import in_any_order, zeros
from .values import Value

Factor = Value | None


def conj(factor: Factor) -> Factor:
    return None if factor is None else factor.conj()


def products(*terms: tuple[Factor, ...]) -> Value:
    """The sum of the products that have all their factors.

    A kernel may put zeros for an absent factor, and so get NaN where the others are not finite.
    """
    whole, partial = [], []
    for factors in terms:
        given = [each for each in factors if each is not None]
        (whole if len(given) == len(factors) else partial).append(given)
    total = reduce(add, (in_any_order(reduce(mul, each), each) for each in whole)) if whole else zeros(())
    for given in partial if arithmetic().widens else ():
        if given and np.any(wild := _not_finite(reduce(mul, given))):
            ball = total.ball
            total = Value.of_ball(Ball(*np.broadcast_arrays(ball.centre, ball.radius, ball.spill | wild)))
    return total


def _not_finite(product: Value) -> np.ndarray:
    return product.ball.vast | ~np.isfinite(product.ball.centre)


def second_order(dout: Factor, ddx: Factor, slope: Factor, bend: Factor) -> tuple[Value, Value]:
    """The gradients of dout·conj(slope) by the operand and by dout. `bend` is the derivative of `slope`."""
    return products((dout, conj(ddx), conj(bend))), products((ddx, slope))


def third_order(
    dout: Factor, ddx: Factor, d_dx: Factor, d_ddout: Factor, slope: Factor, bend: Factor, twist: Factor
) -> tuple[Value, Value, Value]:
    """The gradients of `second_order` by the operand, by dout and by ddx. `twist` is the derivative of `bend`."""
    return (
        products((dout, conj(ddx), conj(d_dx), conj(twist)), (d_ddout, conj(ddx), conj(bend))),
        products((d_dx, ddx, bend)),
        products((dout, conj(d_dx), conj(bend)), (d_ddout, conj(slope))),
    )
