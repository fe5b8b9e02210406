"""Small float32 matrix products in registers, of which convolution and attention are made.

Each element of the left operand is broadcast, so it may lie anywhere: a window is read where it is, and never copied.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target

from .jit import Sums, called, inline
from .pointers import I64, PointerType, address, emit_prefetch, primitive
from .tiles import repeated
from .vectors import LANES

#: A tile is so many rows of up to PANEL columns. Its sums fill 24 of AVX-512's 32 registers, or 12 of AVX2's 16.
ROWS = 6
PANEL = LANES * (4 if "+avx512f" in cpu_target.target_context.codegen().magic_tuple()[2] else 1)  # pyright: ignore[reportAttributeAccessIssue]

_FLOAT = ir.FloatType()
_VECTOR = ir.VectorType(_FLOAT, LANES)


def _offset(builder: Any, kind: Any, offsets: Any, at: Any) -> Any:
    """From a table, or else a pitch."""
    if isinstance(kind, PointerType):
        return builder.load(address(builder, kind, offsets, at, I64))
    return builder.mul(offsets, at)


def _tile(vectors: int) -> Callable[..., Any]:
    def define(_: Any, *given: Any) -> Any:
        kinds = [types.unliteral(each) for each in given]
        floats = kinds[0]

        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            c, c_rows, a, a_rows, a_terms, b, pitch, top, terms, adds = cgutils.unpack_tuple(builder, args[0])

            def starts(base: Any, kind: Any, offsets: Any) -> list[Any]:
                places = (_offset(builder, kind, offsets, builder.add(top, I64(row))) for row in range(ROWS))
                return [address(builder, floats, base, each, _FLOAT) for each in places]

            def across(start: Any) -> list[Any]:
                return [builder.gep(builder.bitcast(start, _VECTOR.as_pointer()), [I64(at)]) for at in range(vectors)]

            rows = starts(a, kinds[3], a_rows)
            for each in (each for start in starts(c, kinds[1], c_rows) for each in across(start)):
                emit_prefetch(builder, each)
            sums = [[cgutils.alloca_once_value(builder, _VECTOR(None)) for _ in range(vectors)] for _ in rows]
            with cgutils.for_range(builder, terms) as loop:
                line = address(builder, floats, b, builder.mul(pitch, loop.index), _FLOAT)
                right = [builder.load(each, align=1) for each in across(line)]
                term = _offset(builder, kinds[4], a_terms, loop.index)
                for row, slots in zip(rows, sums, strict=True):
                    left = repeated(builder, builder.load(builder.gep(row, [term])), LANES)
                    for slot, each in zip(slots, right, strict=True):
                        product = builder.fmul(left, each, flags=("contract",))
                        builder.store(builder.fadd(builder.load(slot), product, flags=("contract",)), slot)
            targets = [each for start in starts(c, kinds[1], c_rows) for each in across(start)]
            pairs = list(zip((slot for slots in sums for slot in slots), targets, strict=True))
            # All are read before any is written, so a table may repeat its last row to fill a tile.
            with builder.if_then(adds):
                for slot, target in pairs:
                    builder.store(builder.fadd(builder.load(slot), builder.load(target, align=1)), slot)
            for slot, target in pairs:
                builder.store(builder.load(slot), target, align=1)
            return context.get_dummy_value()

        return types.none(types.StarArgTuple.from_types(kinds)), generate  # pyright: ignore[reportArgumentType, reportCallIssue]

    return primitive(define)


_narrow, _half, _most, _whole = (_tile(min(count, PANEL // LANES)) for count in (1, 2, 3, 4))


@called
def multiply_panels(
    c: Sums, c_rows: Any, a: Sums, a_rows: Any, a_terms: Any, b: Sums, steps: Any, sizes: Any, adds: bool
) -> None:
    """c = a @ b, or with `adds` c += a @ b, in whole tiles. `sizes` are the rows, the columns and the terms.

    The places of c's rows, of a's rows and of a's terms are each a table of offsets, or a pitch. `steps` are those
    between b's rows and between its panels.
    """
    (rows, columns, terms), (pitch, apart) = sizes, steps
    for top in range(0, rows, ROWS):
        for left in range(0, columns, PANEL):
            width, out, right = min(columns - left, PANEL), c + left, b + left // PANEL * apart
            if width > 3 * LANES:
                _whole(out, c_rows, a, a_rows, a_terms, right, pitch, top, terms, adds)
            elif width > 2 * LANES:
                _most(out, c_rows, a, a_rows, a_terms, right, pitch, top, terms, adds)
            elif width > LANES:
                _half(out, c_rows, a, a_rows, a_terms, right, pitch, top, terms, adds)
            else:
                _narrow(out, c_rows, a, a_rows, a_terms, right, pitch, top, terms, adds)


@primitive
def _plain(_: Any, value: Any) -> Any:
    """Without its value in its type, for which Numba would compile the callee again."""
    return types.unliteral(value)(types.unliteral(value)), lambda _, __, ___, args: args[0]


@inline
def multiply(
    c: Sums, c_rows: Any, a: Sums, a_rows: Any, a_terms: Any, b: Sums, pitch: int, sizes: Any, adds: bool
) -> None:
    """The same, for a b whose rows are whole."""
    steps = _plain(pitch), _plain(PANEL)
    multiply_panels(c, _plain(c_rows), a, _plain(a_rows), _plain(a_terms), b, steps, sizes, _plain(adds))


def rounded_up(count: int, unit: int) -> int:
    return -(-count // unit) * unit
