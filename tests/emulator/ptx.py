"""Runs a few lines of PTX in each thread, and states in exact arithmetic what the ISA says of its number formats."""

import subprocess
from ctypes import addressof, c_uint64, c_void_p
from fractions import Fraction
from math import copysign, inf, isfinite, isnan, nan

import numpy as np

from phi_run.backends.emulator.device import gpu
from phi_run.backends.native.runtime import Dim3
from phi_run.backends.native.toolkit import toolkit

#: The bits of the exponent and of the fraction.
FORMATS = {"f16": (5, 10), "bf16": (8, 7), "f32": (8, 23), "f64": (11, 52), "e4m3": (4, 3), "e5m2": (5, 2)}


def width(type_):
    if type_.endswith("x2"):
        return 2 * width(type_[:-2])
    return {"pred": 1, "tf32": 32}.get(type_) or (sum(FORMATS[type_]) + 1 if type_ in FORMATS else int(type_[1:]))


def signed(bits, type_):
    bits %= 1 << width(type_)
    return bits - (1 << width(type_)) if type_[0] == "s" and bits >> width(type_) - 1 else bits


def decoded(bits, type_):
    exponent, fraction = FORMATS[type_]
    field, rest, sign = bits >> fraction & (1 << exponent) - 1, bits % (1 << fraction), bits >> exponent + fraction & 1
    if field == (1 << exponent) - 1 and (type_ != "e4m3" or rest == 7):
        return nan if rest else copysign(inf, -sign)
    size = Fraction(rest + (field > 0) * (1 << fraction)) * Fraction(2) ** (
        max(field, 1) + 1 - 2 ** (exponent - 1) - fraction
    )
    return copysign(float(size), -sign)


def whole(value, mode):
    """`mode` is the letter after the r of rn, rz, rm and rp, or a for ties away from 0."""
    low = value.numerator // value.denominator
    up = {"n": value - low > 0.5 or (value - low == 0.5 and low % 2), "z": value < 0, "m": False, "p": True}
    up["a"] = value - low > 0.5 or (value - low == 0.5 and value > 0)
    return low + bool(value != low and up[mode])


def encoded(value, type_, mode="n", saturate=False):
    """The bits of a float or a Fraction, rounded once. None stands for any NaN."""
    exponent, fraction = FORMATS[type_]
    if isinstance(value, float) and isnan(value):
        return None
    negative = value < 0 or (value == 0 and isinstance(value, float) and copysign(1, value) < 0)
    sign, infinity = negative << exponent + fraction, (1 << exponent) - 1 << fraction
    largest, least = (0x7E if type_ == "e4m3" else infinity - 1), 2 - 2 ** (exponent - 1)
    if isinstance(value, float) and not isfinite(value):
        return sign | (largest if saturate else infinity)
    size = abs(value := Fraction(value))
    binade = size.numerator.bit_length() - size.denominator.bit_length()
    binade = max(binade - (size < Fraction(2) ** binade), least) if size else least
    bits = (binade - least << fraction) + abs(whole(value / Fraction(2) ** (binade - fraction), mode))
    inward = saturate or mode in ("z", "p" if negative else "m")
    return sign | (bits if bits <= largest else largest if inward else infinity)


def edges(type_):
    """Bit patterns."""
    if type_.endswith("x2"):
        each = edges(type_[:-2])
        return [low | high << width(type_) // 2 for low, high in zip(each, each[5:] + each[:5], strict=True)]
    bits = width(type_)
    if type_ not in FORMATS:
        top, mixed = 1 << bits - 1, (0x0123456789ABCDEF, 0xDEADBEEFCAFEF00D)
        return sorted(
            {each % (1 << bits) for each in (0, 1, 2, 7, 31, 32, 33, 64, top - 1, top, top + 1, -2, -1, *mixed)}
        )
    exponent, fraction = FORMATS[type_]
    one, infinity = (1 << exponent - 1) - 1 << fraction, (1 << exponent) - 1 << fraction
    plain = [encoded(each, type_, saturate=True) for each in (0.5, 1.5, 2.5, 1 / 3, 65520.0, 464.0, 2.0**31, 2.0**-25)]
    sizes = [0, 1, (1 << fraction) - 1, 1 << fraction, one - 1, one, one + 1, infinity - 1, infinity, *plain]
    return [*dict.fromkeys(sizes), *(each | 1 << bits - 1 for each in dict.fromkeys(sizes[::2])), (1 << bits - 1) - 1]


def source(body, outputs, inputs, before=""):
    """`body` has the registers a, b, c, ... of the input types, and d0, d1, ... of the output types.

    It may also use `lane`, the scratch registers r<8>, w<4> and p<4>, and `memory`, 256 bytes of global memory.
    """
    count = len(inputs) + len(outputs)
    lines = [".reg .b32 lane, r<8>; .reg .b64 at, memory, wide, w<4>; .reg .pred p<4>;", "ld.param.u64 memory, [all];"]
    lines += ["mov.u32 lane, %tid.x; mov.u32 r0, %ctaid.x; mov.u32 r1, %ntid.x; mad.lo.u32 r0, r0, r1, lane;"]
    lines += [f"mad.wide.u32 at, r0, {8 * count}, memory;"]
    names = [*"abcefghijklmno"[: len(inputs)], *(f"d{at}" for at in range(len(outputs)))]
    stores = []
    for place, (name, type_) in enumerate(zip(names, [*inputs, *outputs], strict=True)):
        held, address = f"b{max(width(type_), 16)}", f"[at+{256 + 8 * place}]"
        lines.append(f".reg .{'pred' if type_ == 'pred' else held} {name};")
        if place < len(inputs):
            loaded = f"ld.global.b64 wide, {address}; setp.ne.b64 {name}, wide, 0;"
            lines.append(loaded if type_ == "pred" else f"ld.global.{held} {name}, {address};")
        else:
            stored = f"selp.b64 wide, 1, 0, {name}; st.global.b64 {address}, wide;"
            stores.append(stored if type_ == "pred" else f"st.global.b{width(type_)} {address}, {name};")
    lines = "\n".join([*lines, body, *stores, "ret;"])
    head = ".version 8.5\n.target sm_90\n.address_size 64"
    return f"{head}\n{before}\n.visible .entry one(.param .u64 all) {{\n{lines}\n}}\n"


def assemble(text, folder):
    """So that no test passes on a form that is not PTX."""
    (folder / "one.ptx").write_text(text)
    done = subprocess.run(
        [*toolkit().nvcc, "-cubin", "-arch=sm_90", "one.ptx"], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def run(body, outputs, inputs, rows, threads=32, before=""):
    """For each row of input bits, one thread's tuple of output bits. The last rows are repeated to fill a block."""
    device, filled = gpu(emulated=True), [*rows, *[rows[-1]] * (-len(rows) % threads)]
    table = np.array([[*row, *[0] * len(outputs)] for row in filled], np.uint64)
    memory = device.upload(np.concatenate([np.zeros(32, np.uint64), table.reshape(-1)]))
    address = c_uint64(memory.address)
    kernel = device.load(source(body, outputs, inputs, before), "one")
    sizes = Dim3(len(filled) // threads, 1, 1), Dim3(threads, 1, 1)
    device.cuda.cudaLaunchKernel(kernel, *sizes, (c_void_p * 1)(addressof(address)), 0, None)
    device.synchronize()
    return list(map(tuple, device.download(memory)[32:].reshape(table.shape)[: len(rows), len(inputs) :].tolist()))
