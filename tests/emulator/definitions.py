"""The instructions whose results follow from one thread's registers, as the PTX ISA defines them.

Each is its text, the type of its result, those of its operands, and a function from their bits to the result's. That
may give None for any NaN, or ... where the ISA leaves the result to the machine.
"""

import operator
from fractions import Fraction
from functools import partial
from math import copysign, inf, isfinite, isinf, isnan, isqrt, nan

from .ptx import FORMATS, decoded, encoded, signed, whole, width

INTEGERS = ("s16", "u16", "s32", "u32", "s64", "u64")
WORDS, BITS = INTEGERS[2:], ("b16", "b32", "b64")
TABLE = []


def define(opcode, result, operands, function):
    TABLE.append((f"{opcode} d0, {', '.join('abce'[: len(operands)])};", result, operands, function))


def numeric(opcode, result, operands, function):
    """`function` takes the operands' values."""
    define(opcode, result, operands, lambda *bits: function(*map(signed, bits, operands)))


def truncated(a, b):
    return ... if b == 0 else abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def extracted(type_, a, start, count):
    start, count, top = start & 255, count & 255, width(type_) - 1
    fill = type_[0] == "s" and count and a >> min(start + count - 1, top) & 1
    return sum((a >> start + at & 1 if at < count and start + at <= top else fill) << at for at in range(top + 1))


def inserted(type_, a, b, start, count):
    for at in range(min(count & 255, width(type_) - (start & 255))):
        b = b & ~(1 << (start & 255) + at) | (a >> at & 1) << (start & 255) + at
    return b


def permuted(a, b, selectors):
    chosen = [((b << 32 | a) >> 8 * (selectors >> 4 * at & 7) & 255, selectors >> 4 * at & 8) for at in range(4)]
    return sum((255 * (byte >> 7) if sign else byte) << 8 * at for at, (byte, sign) in enumerate(chosen))


def integers(t):
    n, wide = width(t), f"{t[0]}{2 * width(t)}"
    for name, function in {"add": operator.add, "sub": operator.sub, "min": min, "max": max, "div": truncated}.items():
        numeric(f"{name}.{t}", t, [t, t], function)
    numeric(f"rem.{t}", t, [t, t], lambda a, b: a - truncated(a, b) * b if b else ...)
    numeric(f"mul.lo.{t}", t, [t, t], operator.mul)
    numeric(f"mul.hi.{t}", t, [t, t], lambda a, b: a * b >> n)
    numeric(f"mad.lo.{t}", t, [t, t, t], lambda a, b, c: a * b + c)
    numeric(f"mad.hi.{t}", t, [t, t, t], lambda a, b, c: (a * b >> n) + c)
    numeric(f"sad.{t}", t, [t, t, t], lambda a, b, c: c + abs(a - b))
    numeric(f"shr.{t}", t, [t, "u32"], lambda a, b: a >> min(b, n))
    if n < 64:
        numeric(f"mul.wide.{t}", wide, [t, t], operator.mul)
        numeric(f"mad.wide.{t}", wide, [t, t, wide], lambda a, b, c: a * b + c)
    if t[0] == "s":
        numeric(f"abs.{t}", t, [t], abs)
        numeric(f"neg.{t}", t, [t], operator.neg)
    if t in WORDS:
        numeric(f"bfind.{t}", "u32", [t], lambda a: max(a, ~a).bit_length() - 1)
        numeric(f"bfind.shiftamt.{t}", "u32", [t], lambda a: n - max(a, ~a).bit_length() if max(a, ~a) else -1)
        define(f"bfe.{t}", t, [t, "u32", "u32"], partial(extracted, t))
    if n == 32:
        low = partial(signed, type_=f"{t[0]}24")
        define(f"mul24.lo.{t}", t, [t, t], lambda a, b: low(a) * low(b))
        define(f"mad24.hi.{t}", t, [t, t, t], lambda a, b, c: (low(a) * low(b) >> 16) + c)
        define(f"szext.clamp.{t}", t, [t, "u32"], lambda a, b: signed(a, f"{t[0]}{min(b, 32)}") if b else 0)
        parts = lambda a, bits, type_: [signed(a >> at, f"{type_}{bits}") for at in range(0, 32, bits)]  # noqa: E731
        dot = lambda xs, ys, c: c + sum(map(operator.mul, xs, ys))  # noqa: E731
        define(f"dp4a.{t}.s32", "s32", [t, t, t], lambda a, b, c: dot(parts(a, 8, t[0]), parts(b, 8, "s"), c))
        define(f"dp2a.hi.{t}.u32", "s32", [t, t, t], lambda a, b, c: dot(parts(a, 16, t[0]), parts(b, 8, "u")[2:], c))
    for name in ("eq", "ne", "lt", "le", "gt", "ge"):
        numeric(f"setp.{name}.{t}", "pred", [t, t], getattr(operator, name))
    numeric(f"setp.lt.xor.{t}", "pred", [t, t, "pred"], lambda a, b, c: (a < b) ^ c)
    numeric(f"set.ge.u32.{t}", "u32", [t, t], lambda a, b: -(a >= b))
    numeric(f"selp.{t}", t, [t, t, "pred"], lambda a, b, c: a if c else b)
    numeric(f"slct.{t}.s32", t, [t, t, "s32"], lambda a, b, c: a if c >= 0 else b)
    for source in ("s8", "u8", *INTEGERS):
        numeric(f"cvt.{t}.{source}", t, [source], int)
        least, most = limits(t)
        if limits(source)[0] < least or limits(source)[1] > most:
            numeric(f"cvt.sat.{t}.{source}", t, [source], partial(clamped, t))


def limits(type_):
    least = -(1 << width(type_) - 1) if type_[0] == "s" else 0
    return least, least + (1 << width(type_)) - 1


def clamped(type_, value):
    return min(max(value, limits(type_)[0]), limits(type_)[1])


def bitwise(t):
    n = width(t)
    for name, function in {"and": operator.and_, "or": operator.or_, "xor": operator.xor}.items():
        define(f"{name}.{t}", t, [t, t], function)
    define(f"not.{t}", t, [t], operator.invert)
    define(f"mov.{t}", t, [t], int)
    if t != "pred":
        define(f"cnot.{t}", t, [t], operator.not_)
        define(f"shl.{t}", t, [t, "u32"], lambda a, b: a << min(b, n))
    if n >= 32:
        define(f"popc.{t}", "u32", [t], int.bit_count)
        define(f"clz.{t}", "u32", [t], lambda a: n - a.bit_length())
        define(f"brev.{t}", t, [t], lambda a: int(f"{a:0{n}b}"[::-1], 2))
        define(f"bfi.{t}", t, [t, t, "u32", "u32"], partial(inserted, t))


def flushed(bits, type_):
    exponent, fraction = FORMATS[type_]
    return bits if bits is None or bits >> fraction & (1 << exponent) - 1 else bits & 1 << exponent + fraction


def exactly(function, mode, *values):
    """As a Fraction, or as a float where IEEE 754 has a special case."""
    plain = function(*values)
    if not all(map(isfinite, values)) or isnan(plain) or (function in (quotient, root) and 0 in values):
        return plain
    if truth := function(*map(Fraction, values)):
        return truth
    # A sum that cancels is +0, except when rounding down.
    mirrored = {
        total: lambda a, b: -(-a + -b),
        difference: lambda a, b: -(b - a),
        fused: lambda a, b, c: -(-(a * b) - c),
    }
    plain = mirrored[function](*values) if mode == "m" and function in mirrored else plain
    return copysign(0.0, plain) if plain == 0 else -0.0 if mode == "m" else 0.0


def total(a, b):
    return a + b


def difference(a, b):
    return a - b


def fused(a, b, c):
    # In floats the product may overflow where the true one does not.
    return c if isinstance(c, float) and isinf(c) and isfinite(a) and isfinite(b) else a * b + c


def quotient(a, b):
    return a / b if b else nan if not a or isnan(a) else copysign(inf, a) * copysign(1, b)


def root(a):
    if isinstance(a, float):
        return nan if a < 0 else a if a == 0 else a**0.5
    scaled = isqrt(a.numerator * 4**1200 // a.denominator)
    # An odd last bit stands for the rest.
    return Fraction(2 * scaled + (Fraction(scaled, 2**1200) ** 2 != a), 2**1201)


def real(opcode, type_, count, function):
    """`function` takes floats, and gives a float or a Fraction, which is then treated as the modifiers say."""
    each, words = type_.removesuffix("x2"), opcode.split(".")
    mode = next((word[1] for word in words if word in ("rn", "rz", "rm", "rp")), "n")
    flush = partial(flushed, type_=each) if "ftz" in words else lambda bits: bits

    def element(*bits):
        value = function(*(decoded(flush(one), each) for one in bits))
        value = (min(value, 1.0) if value > 0 else 0.0) if "sat" in words else value
        return flush(encoded(0.0 if "relu" in words and value <= 0 else value, each, mode))

    def pair(*bits):
        low, high = (element(*(one >> shift & 0xFFFF for one in bits)) for shift in (0, 16))
        return (0x7FFF if low is None else low) | (0x7FFF if high is None else high) << 16

    define(f"{opcode}.{type_}", type_, [type_] * count, element if each == type_ else pair)


def extreme(choose, keeps_nan, a, b):
    numbers = [each for each in (a, b) if not isnan(each)]
    return nan if len(numbers) < 1 + keeps_nan else choose(numbers, key=lambda each: (each, copysign(1, each)))


def reals(t):
    half = width(t.removesuffix("x2")) == 16
    arithmetic = {"add": total, "sub": difference, "mul": operator.mul, "fma": fused}
    arithmetic |= {} if half else {"mad": fused, "div": quotient, "sqrt": root}
    for name, function in arithmetic.items():
        count = 3 if function is fused else 1 if function is root else 2
        extras = [".ftz"] * (t in ("f32", "f16", "f16x2")) + [".sat"] * (t in ("f32", "f16") and name[0] in "amf")
        for mode in "n" if half else "nzmp":
            for extra in ["", *(extras if mode == "n" else ())]:
                real(f"{name}.r{mode}{extra}", t, count, partial(exactly, function, mode))
    for name, choose in (("min", min), ("max", max)):
        real(name, t, 2, partial(extreme, choose, False))
        if t != "f64":
            real(f"{name}.NaN", t, 2, partial(extreme, choose, True))
    if half:
        real("fma.rn.relu", t, 3, partial(exactly, fused, "n"))
    else:
        real("rcp.rn", t, 1, partial(exactly, quotient, "n", 1.0))
        real("copysign", t, 2, lambda a, b: copysign(b, a))
        kinds = {"finite": isfinite, "infinite": isinf, "notanumber": isnan, "number": lambda a: not isnan(a)}
        for name, function in kinds.items():
            define(f"testp.{name}.{t}", "pred", [t], lambda a, function=function: function(decoded(a, t)))
        define(f"testp.subnormal.{t}", "pred", [t], lambda a: flushed(a, t) != a)
    if t in FORMATS:
        real("abs", t, 1, abs)
        real("neg", t, 1, operator.neg)
        for name in ("eq", "ne", "lt", "le", "gt", "ge"):
            for unordered in ("", "u"):
                define(f"setp.{name}{unordered}.{t}", "pred", [t, t], partial(compared, t, name, unordered))
        define(f"setp.nan.{t}", "pred", [t, t], lambda *bits: any(isnan(decoded(each, t)) for each in bits))


def compared(type_, name, unordered, *bits):
    values = [decoded(each, type_) for each in bits]
    return bool(unordered) if any(map(isnan, values)) else getattr(operator, name)(*values)


def to_whole(result, source, mode, bits):
    if isnan(value := decoded(bits, source)):
        return 1 << width(result) - 1 if 64 in (width(result), width(source)) else 0
    return clamped(result, value if isinf(value) else whole(Fraction(value), mode))


def integral(type_, mode, bits):
    value = decoded(bits, type_)
    return encoded(copysign(float(whole(Fraction(value), mode)), value) if isfinite(value) else value, type_)


def narrowed(result, source, mode, bits, saturate=False):
    return encoded(decoded(bits, source), result, mode, saturate)


def packed(result, source, high, low):
    each = [narrowed(result, source, "n", bits, saturate=result[0] == "e") for bits in (low, high)]
    return sum(
        ((1 << width(result) - 1) - 1 if bits is None else bits) << at * width(result) for at, bits in enumerate(each)
    )


def conversions(t, mode):
    for other in INTEGERS:
        define(f"cvt.r{mode}i.{other}.{t}", other, [t], partial(to_whole, other, t, mode))
        numeric(f"cvt.r{mode}.{t}.{other}", t, [other], lambda a: encoded(Fraction(a), t, mode))
    define(f"cvt.r{mode}i.{t}.{t}", t, [t], partial(integral, t, mode))
    for source in (each for each in ("f32", "f64") if width(each) > width(t)):
        define(f"cvt.r{mode}.{t}.{source}", t, [source], partial(narrowed, t, source, mode))
        if mode == "n":
            define(f"cvt.{source}.{t}", source, [t], partial(narrowed, source, t, "n"))


def tf32(bits):
    return None if isnan(decoded(bits, "f32")) else bits + 0x1000 & ~0x1FFF


for each in INTEGERS:
    integers(each)
for each in (*BITS, "pred"):
    bitwise(each)
for each in ("f32", "f64", "f16", "bf16", "f16x2", "bf16x2"):
    reals(each)
for each in ("f32", "f64", "f16", "bf16"):
    for letter in "nzmp":
        conversions(each, letter)
for each in ("f16", "bf16", "e4m3", "e5m2"):
    define(
        f"cvt.rn{'.satfinite' * (each[0] == 'e')}.{each}x2.f32", f"{each}x2", ["f32"] * 2, partial(packed, each, "f32")
    )
for each in ("e4m3", "e5m2"):
    define(f"cvt.rn.f16x2.{each}x2", "f16x2", [f"{each}x2"], lambda a, t=each: packed("f16", t, a >> 8, a & 255))
define("cvt.rn.satfinite.f16.f32", "f16", ["f32"], partial(narrowed, "f16", "f32", "n", saturate=True))
define("cvt.rna.tf32.f32", "f32", ["f32"], tf32)
real("cvt.sat.f32", "f32", 1, float)
real("cvt.ftz.f32", "f32", 1, float)
numeric("add.sat.s32", "s32", ["s32"] * 2, lambda a, b: clamped("s32", a + b))
define("prmt.b32", "b32", ["b32"] * 3, permuted)
define("bmsk.wrap.b32", "b32", ["u32"] * 2, lambda a, b: (1 << (b & 31)) - 1 << (a & 31))
define("shf.l.wrap.b32", "b32", ["b32"] * 3, lambda a, b, c: (b << 32 | a) << (c & 31) >> 32)
define("shf.r.clamp.b32", "b32", ["b32"] * 3, lambda a, b, c: (b << 32 | a) >> min(c, 32))
TABLE += [
    ("lop3.b32 d0, a, b, c, 0xCA;", "b32", ["b32"] * 3, lambda a, b, c: a & b | ~a & c),
    ("mov.b64 d0, {a, b};", "b64", ["b32"] * 2, lambda a, b: b << 32 | a),
    ("mov.b64 {r0, d0}, a;", "b32", ["b64"], lambda a: a >> 32),
    ("add.cc.u32 r0, a, b; addc.u32 d0, c, 0;", "u32", ["u32"] * 3, lambda a, b, c: c + (a + b >> 32)),
    ("sub.cc.u64 w0, a, b; subc.u64 d0, c, 0;", "u64", ["u64"] * 3, lambda a, b, c: c - (a < b)),
    (
        "mad.lo.cc.u32 r0, a, b, c; madc.hi.u32 d0, a, b, 0;",
        *("u32", ["u32"] * 3, lambda a, b, c: a * b + c >> 32),
    ),
]
