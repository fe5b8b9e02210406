"""Exponentials and logarithms, and their gradients. Integers give float32."""

from math import log as ln

from ..language import *
from .integers import floating
from .slopes import over

_NUMBERS, _WHOLE = REAL + COMPLEX, ("int32", "int64")
_LOGGED = _NUMBERS + HALF + _WHOLE
_OWN = DtypeRule.KERNEL
_POSITIVE, _MODEST = Integers(1, otherwise=POSITIVE), Integers(-100, 100)


def _floating(kernel: str) -> str:
    return "float32" if kernel in _WHOLE else kernel


@kernel(Pointwise(), (*_NUMBERS, "float16", *_WHOLE), x=_MODEST, out=_floating)
def exp_(x: Value) -> Value:
    """e^x. Integers give float32."""
    return exp(floating(x))


@gradient(exp_, "dx", dtypes=_NUMBERS + _WHOLE, out=_OWN, dout=_OWN)
def exp_grad(out: Value, dout: Value) -> Value:
    """dout·conj(out)."""
    return dout * out.conj()


@kernel(Pointwise(), (*_NUMBERS, "float16", *_WHOLE), x=_MODEST, out=_floating)
def expm1_(x: Value) -> Value:
    """e^x − 1, without cancellation near 0. Integers give float32."""
    return expm1(floating(x))


@gradient(expm1_, "dx", dtypes=(*_NUMBERS, "float16"), out=_OWN, dout=_OWN)
def expm1_grad(out: Value, dout: Value) -> Value:
    """dout·conj(out + 1)."""
    return either(dout * (out.conj() + 1), dout * out.conj() + dout)


@kernel(Pointwise(), _LOGGED, x=_POSITIVE, out=_floating)
def log_(x: Value) -> Value:
    """The natural logarithm. Integers give float32."""
    return log(floating(x))


@gradient(log_, "dx", dtypes=_NUMBERS, dout=_OWN)
def log_grad(x: Value, dout: Value) -> Value:
    """dout/conj(x)."""
    return over(dout, x.conj())


@gradient(log_grad, "dx ddout", dtypes=(*_NUMBERS, "float16"))
def log_double_grad(x: Value, dout: Value, ddx: Value) -> tuple[Value, ...]:
    """dx = −dout·conj(ddx/x²) and ddout = ddx/x."""
    return second_order(dout, ddx, 1 / x, -1 / (x * x))


@kernel(Pointwise(), _LOGGED, x=_POSITIVE, out=_floating)
def log2_(x: Value) -> Value:
    """The logarithm to base 2. Integers give float32."""
    return either(log2(floating(x)), log(floating(x)) / ln(2))


@gradient(log2_, "dx", dtypes=_NUMBERS, dout=_OWN)
def log2_grad(x: Value, dout: Value) -> Value:
    """dout/conj(x·log 2)."""
    return over(dout, x.conj() * ln(2))


@kernel(Pointwise(), _LOGGED, x=_POSITIVE, out=_floating)
def log10_(x: Value) -> Value:
    """The logarithm to base 10. Integers give float32."""
    return either(log10(floating(x)), log(floating(x)) / ln(10))


@gradient(log10_, "dx", dtypes=_NUMBERS, dout=_OWN)
def log10_grad(x: Value, dout: Value) -> Value:
    """dout/conj(x·log 10)."""
    return over(dout, x.conj() * ln(10))


@kernel(Pointwise(), _LOGGED, x=Integers(0, otherwise=Within(-1)), out=_floating)
def log1p_(x: Value) -> Value:
    """log(1 + x), without the rounding of the sum. Integers give float32."""
    return log1p(floating(x))


@gradient(log1p_, "dx", dtypes=_NUMBERS, dout=_OWN)
def log1p_grad(x: Value, dout: Value) -> Value:
    """dout/conj(1 + x)."""
    return dout / (1 + x.conj())
