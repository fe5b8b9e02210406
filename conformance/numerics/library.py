"""The mathematical library. Each function errs by what OpenCL's full profile allows it, in ulps."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import numpy as np

from .arithmetic import arithmetic
from .balls import Ball, rounded, through
from .floors import Floor
from .values import Operand, Value, value

_POWER_ULPS, _ATAN2_ULPS = 16, 6


@dataclass(frozen=True)
class Library:
    """A function of one operand, which is real from `low` to `high`."""

    function: Callable[[Any], Any]
    ulps: float
    low: float = -np.inf
    high: float = np.inf
    #: The documented error of CUDA's intrinsic, from the sizes of its operand and its result.
    fast: Callable[[np.ndarray, np.ndarray], Any] | None = None
    #: How far from an operand the next pole or wave is. The ends of a longer radius say nothing of its inside.
    reach: Callable[[np.ndarray], Any] | None = None
    #: The same for a complex operand, where the function has waves only off the real line.
    reach_across: Callable[[np.ndarray], Any] | None = None
    #: No real result is larger than this.
    peak: float = np.inf
    #: The size of the terms that cancel near its zeros, from its operand. Its ulps are of them too.
    terms: Callable[[np.ndarray], Any] | None = None
    #: It magnifies no relative error of a real operand, so its own ulps cover a few roundings before it.
    calm: bool = False

    def __call__(self, operand: Operand) -> Value:
        given = value(operand)
        return Value(given.shape, lambda: self._of(given.operand))

    def _of(self, taken: Ball) -> Ball:
        if isinstance(taken, Floor):
            result = taken.through(self.function, self.ulps, self.low, self.high, self.calm)
            if not (self.terms or self.reach or arithmetic().fast):
                return result
        else:
            result = through(self.function, taken, self.ulps, self.low, self.high)
        radius = result.radius
        if self.fast and arithmetic().fast:
            radius = np.maximum(radius, radius / 2 + np.nan_to_num(self.fast(taken.size, result.size), posinf=0))
        if self.terms:
            radius = radius + 2 * self.ulps * arithmetic().roundoff * np.nan_to_num(self.terms(taken.centre), posinf=0)
        if reach := self.reach or (self.reach_across if taken.centre.dtype.kind == "c" else None):
            lost = (taken.radius >= reach(taken.centre)) & np.isfinite(taken.centre)
            span = np.inf if result.centre.dtype.kind == "c" else np.fmin(self.peak + result.size, np.inf)
            radius = np.where(lost, np.maximum(radius, span), radius)
        return result if radius is result.radius else Ball(result.centre, radius, result.spill)


def special(name: str) -> Callable[..., Any]:
    """A function of scipy.special, which takes 0.2 s to import and so waits until it is called."""

    def call(*operands: Any) -> Any:
        import scipy.special

        return getattr(scipy.special, name)(*operands)

    return call


def _wave_error(x: np.ndarray, _: np.ndarray) -> np.ndarray:
    """CUDA documents it from −π to π. Beyond, it grows with the rounding of x/2π."""
    return 2.0**-21.19 * np.maximum(1, x / np.pi)


exp = Library(np.exp, 3, fast=lambda x, y: (2 + 1.173 * x) * 2.0**-23 * y, reach_across=lambda x: 1)
expm1 = Library(special("expm1"), 3, reach_across=lambda x: 1)
log = Library(np.log, 3, low=0, fast=lambda x, y: 2.0**-21.41)
log2 = Library(np.log2, 3, low=0, fast=lambda x, y: 2.0**-22)
log10 = Library(np.log10, 3, low=0, fast=lambda x, y: 2.0**-24)
log1p = Library(special("log1p"), 2, low=-1)
sqrt = Library(np.sqrt, 3, low=0)
rsqrt = Library(lambda x: 1 / np.sqrt(x), 2, low=0)

sin = Library(np.sin, 4, fast=_wave_error, reach=lambda x: 1, peak=1)
cos = Library(np.cos, 4, fast=_wave_error, reach=lambda x: 1, peak=1)
tan = Library(
    np.tan, 5, fast=lambda x, y: _wave_error(x, y) * (1 + y) * np.hypot(1, y), reach=lambda x: np.abs(np.cos(x))
)
asin = Library(np.arcsin, 4, low=-1, high=1)
acos = Library(np.arccos, 4, low=-1, high=1)
atan = Library(np.arctan, 5)

sinh = Library(np.sinh, 4, reach_across=lambda x: 1)
cosh = Library(np.cosh, 4, reach_across=lambda x: 1)
tanh = Library(np.tanh, 5, fast=lambda x, y: 2.0**-11 * y, reach_across=lambda x: np.abs(np.cosh(x)), calm=True)
asinh = Library(np.arcsinh, 4)
acosh = Library(np.arccosh, 4, low=1)
atanh = Library(np.arctanh, 5, low=-1, high=1)

erf = Library(special("erf"), 16, calm=True)
erfc = Library(special("erfc"), 16)


def _to_a_pole(x: np.ndarray) -> np.ndarray:
    """The gamma function has them at 0, −1, −2 and so on."""
    return np.abs(x - np.minimum(np.rint(x), 0))


def _log_gamma(x: np.ndarray) -> np.ndarray:
    """As C has it. SciPy's is −∞ at −∞, and +∞ at a subnormal number."""
    return np.where(np.isinf(x), np.inf, np.where(np.abs(x) < 1e-300, -np.log(np.abs(x)), special("gammaln")(x)))


def _trigamma(x: np.ndarray) -> np.ndarray:
    """By reflection below 0, where SciPy takes a step for each unit."""
    direct = special("zeta")(2, np.where(x < 0, 1 - x, x))
    return np.where(x < 0, (np.pi / np.sin(np.pi * _to_a_pole(x))) ** 2 - direct, direct)


# OpenCL has no figure for these, so they take the one that it has for erf and tgamma.
erfinv = Library(special("erfinv"), 16, low=-1, high=1)
lgamma = Library(_log_gamma, 16, reach=_to_a_pole, terms=lambda x: 1 + special("gammaln")(1 - np.minimum(x, 0)))
digamma = Library(special("psi"), 16, reach=_to_a_pole, terms=lambda x: 1 + np.log1p(-np.minimum(x, 0)))
trigamma = Library(_trigamma, 16, reach=_to_a_pole)
i0e = Library(special("i0e"), 16)
i1e = Library(special("i1e"), 16)


def _zeta(s: int, x: np.ndarray) -> np.ndarray:
    """Below 0 it is the sum over all whole k, which is periodic, less the terms that lie before x."""
    plain, near, sign = partial(special("zeta"), s), x - np.rint(x), (-1) ** s
    periodic = np.copysign(1, near) ** s * (plain(np.abs(near)) + sign * plain(1 - np.abs(near)))
    direct = plain(np.where(x < 0, 1 - x, x))
    return np.where(x < 0, periodic - sign * direct, np.where(np.isposinf(x), 0, direct))


def zeta(s: int, x: Operand) -> Value:
    """Hurwitz's Σ (x + k)^−s over k from 0, for a whole s from 2. Below 0 its largest terms may cancel."""
    return Library(partial(_zeta, s), 16, reach=_to_a_pole, terms=lambda x: (x < 0) * 2.0**s)(x)


def gammaincc(a: Value, x: Value) -> Value:
    """The regularised upper incomplete gamma function Q, for a > 0 and x ≥ 0.

    A library multiplies exp(a·log x − x − lgamma a) by a continued fraction for Q, or up to the peak, by a series for
    1 − Q. So the error of that exponent is a share of either.
    """
    upper, exponent = special("gammaincc")(a.numbers, x.numbers), a * log(x) - x - lgamma(a)
    series, rules = x.numbers <= np.maximum(a.numbers, 1) + 1, arithmetic()
    weighted = np.where(series, np.maximum(1 - upper, 0), upper)
    # A series takes about √a terms near the peak.
    share = np.expm1(np.fmin(exponent.radius, 700)) + 32 * rules.roundoff * np.sqrt(1 + np.abs(a.numbers))
    radius = np.where(weighted > 0, np.fmin(weighted * share, 1), 0.0)
    return Value.of_ball(rounded(upper, radius + series * 2 * rules.roundoff, (a.operand, x.operand), 16))


def _swing(function: Callable[[Any], Any], ball: Ball, low: float = -np.inf) -> np.ndarray:
    """How far a monotonic function moves across a radius. Without one a zero keeps its sign."""
    ends = (
        np.where(ball.radius > 0, np.maximum(ball.centre + step * ball.radius, low), ball.centre) for step in (1, -1)
    )
    centre = function(ball.centre)
    return reduce(np.fmax, (np.abs(function(end) - centre) for end in ends), np.zeros(()))


def _floating(operand: Operand) -> Ball:
    ball = value(operand).operand
    return Ball(ball.centre.astype(np.result_type(ball.centre, np.float64), copy=False), ball.radius, ball.spill)


def power(x: Operand, y: Operand) -> Value:
    """C's pow, in floating point: a negative real x needs a whole y. For complex numbers, exp(y·log x)."""
    base, exponent = _floating(x), _floating(y)
    centre = np.power(base.centre, exponent.centre)
    if centre.dtype.kind == "c":
        logarithm = log(Value.of_ball(Ball(base.centre.astype(centre.dtype), base.radius, base.spill)))
        polar = exp(logarithm * y).ball
        # A library may take a negative power as the reciprocal of a positive one, which overflows.
        usable = np.isfinite(centre) & (np.abs(centre) > 64 / arithmetic().accumulator.largest)
        return Value.of_ball(Ball(centre, np.where(usable, polar.radius, np.inf), polar.spill))
    # A root may be taken by sqrt or rsqrt, which differ from pow at −∞ and at −0.
    rooted = np.isneginf(base.centre) & (exponent.centre % 1 != 0)
    rooted = rooted | ((base.centre == 0) & np.signbit(base.centre) & (exponent.centre == -0.5))
    base = Ball(np.broadcast_to(base.centre, rooted.shape), np.where(rooted, np.inf, base.radius), base.spill)
    radius = _swing(lambda size: size**exponent.centre, Ball(base.size, base.radius), low=0)
    radius = radius + _swing(lambda each: base.size**each, exponent)
    if arithmetic().fast:
        # CUDA's is exp2(y·log2 x).
        share = 2.0**-22 * exponent.size * np.maximum(1, np.abs(np.log2(base.size)))
        radius = radius + np.nan_to_num(share * np.abs(centre), posinf=0)
    if value(y).exact is None:
        # The sign is lost with the exponent's last unit.
        radius = radius + np.where((base.centre < 0) & (exponent.radius >= 0.5), 2 * np.abs(centre), 0.0)
    return Value.of_ball(rounded(centre, radius, (base, exponent), _POWER_ULPS, base.overflows | exponent.overflows))


def atan2(y: Operand, x: Operand) -> Value:
    """The angle of the point (x, y), from −π to π. The signs of zeros count."""
    rise, run = _floating(y), _floating(x)
    radius = _swing(lambda each: np.arctan2(each, run.centre), rise)
    radius = radius + _swing(lambda each: np.arctan2(rise.centre, each), run)
    centre = np.arctan2(rise.centre, run.centre)
    return Value.of_ball(rounded(centre, radius, (rise, run), _ATAN2_ULPS, rise.overflows | run.overflows))
