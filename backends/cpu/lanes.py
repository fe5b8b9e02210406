"""Formulas over vectors, written as plain Python that emits LLVM IR when it runs.

`formula(function)` makes one callable from a loop, on tiles and numbers. Numba never types its body.
"""

import inspect
import typing
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from .pointers import primitive
from .tiles import TileType, repeated, shuffle, streams_of

_FLOAT, _WORD = ir.FloatType(), ir.IntType(32)


def _operator(real: str, whole: str, swapped: bool = False) -> Callable[["Lanes", Any], "Lanes"]:
    def apply(self: "Lanes", other: Any) -> "Lanes":
        operands = (self.value, self.like(other).value)[:: -1 if swapped else 1]
        if self.real:
            return Lanes(self.builder, getattr(self.builder, real)(*operands, flags=("contract",)))
        return Lanes(self.builder, getattr(self.builder, whole)(*operands))

    return apply


def _comparison(symbol: str) -> Callable[["Lanes", Any], "Lanes"]:
    def apply(self: "Lanes", other: Any) -> "Lanes":
        builder = self.builder
        compare = (
            (builder.fcmp_unordered if symbol == "!=" else builder.fcmp_ordered) if self.real else builder.icmp_signed
        )
        return Lanes(builder, compare(symbol, self.value, self.like(other).value))

    return apply


class Lanes:
    """A vector of float32, of 32-bit words or of conditions. `>>` fills with zeros. A product may fuse with a sum."""

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.value, self.count = builder, value, value.type.count
        self.real = value.type.element == _FLOAT

    def like(self, other: Any) -> "Lanes":
        if isinstance(other, Lanes):
            return other
        return Lanes(
            self.builder, self.value.type([self.value.type.element(float(other) if self.real else other)] * self.count)
        )

    __add__ = __radd__ = _operator("fadd", "add")
    __mul__ = __rmul__ = _operator("fmul", "mul")
    __sub__, __rsub__ = _operator("fsub", "sub"), _operator("fsub", "sub", swapped=True)
    __truediv__, __rtruediv__ = _operator("fdiv", ""), _operator("fdiv", "", swapped=True)
    __and__, __or__, __xor__ = _operator("", "and_"), _operator("", "or_"), _operator("", "xor")
    __lshift__, __rshift__ = _operator("", "shl"), _operator("", "lshr")
    __lt__, __le__, __gt__, __ge__ = map(_comparison, ("<", "<=", ">", ">="))

    def __eq__(self, other: object) -> Any:
        return _comparison("==")(self, other)

    def __ne__(self, other: object) -> Any:
        return _comparison("!=")(self, other)

    def __neg__(self) -> "Lanes":
        return Lanes(self.builder, self.builder.fneg(self.value))

    def __abs__(self) -> "Lanes":
        return (self.bits() & 0x7FFFFFFF).floats()

    def _cast(self, how: str, element: ir.Type) -> "Lanes":
        return Lanes(self.builder, getattr(self.builder, how)(self.value, ir.VectorType(element, self.count)))

    def bits(self) -> "Lanes":
        """Of a float. A condition gives all ones or none."""
        return self._cast("bitcast" if self.real else "sext", _WORD)

    def floats(self) -> "Lanes":
        """With these bits."""
        return self._cast("bitcast", _FLOAT)

    def converted(self) -> "Lanes":
        """The float nearest to a signed word."""
        return self._cast("sitofp", _FLOAT)

    def places(self) -> "Lanes":
        """0, 1, 2 and so on."""
        return Lanes(self.builder, ir.VectorType(_WORD, self.count)(list(map(_WORD, range(self.count)))))

    def partners(self, step: int = 1) -> "Lanes":
        """With each run of `step` lanes and its neighbour exchanged."""
        return Lanes(self.builder, shuffle(self.builder, self.value, [at ^ step for at in range(self.count)]))

    def sqrt(self) -> "Lanes":
        declared = ir.FunctionType(self.value.type, [self.value.type])
        function = cgutils.get_or_insert_function(self.builder.module, declared, f"llvm.sqrt.v{self.count}f32")
        return Lanes(self.builder, self.builder.call(function, [self.value]))

    def folded(self, combine: Callable[["Lanes", "Lanes"], "Lanes"]) -> "Lanes":
        """All lanes combined, in each lane."""
        result = self
        for step in (self.count >> power for power in range(1, self.count.bit_length())):
            result = combine(result, result.partners(step))
        return result


def where(condition: Lanes, chosen: Lanes | float, otherwise: Lanes | float) -> Lanes:
    like = next((each for each in (chosen, otherwise) if isinstance(each, Lanes)), None) or condition.bits().floats()
    return Lanes(
        like.builder, like.builder.select(condition.value, like.like(chosen).value, like.like(otherwise).value)
    )


def _spread(builder: Any, value: Any, kind: Any, count: int) -> Any:
    """A number in every lane: a float as float32, an integer as its low word, and a bool as a condition."""
    if not isinstance(kind, types.Boolean):
        value = builder.fptrunc(value, _FLOAT) if isinstance(kind, types.Float) else builder.trunc(value, _WORD)
    return repeated(builder, value, count)


def _joined(builder: Any, vectors: list[Any]) -> Any:
    if len(vectors) == 1:
        return vectors[0]
    first, second = (_joined(builder, each) for each in (vectors[: len(vectors) // 2], vectors[len(vectors) // 2 :]))
    places = list(map(_WORD, range(2 * first.type.count)))
    return builder.shuffle_vector(first, second, ir.VectorType(_WORD, len(places))(places))


def formula(function: Callable[..., Any]) -> Callable[..., Any]:
    """Its tiles broadcast together. If it returns a tuple, its annotation says so.

    A tile's streams are one long vector to it, so that their steps alternate.
    """
    several = len(typing.get_args(inspect.signature(function).return_annotation))

    def define(_: Any, *given: Any) -> Any:
        kinds = [types.unliteral(each) for each in given]
        tiles = [each for each in kinds if isinstance(each, TileType)]
        tile = TileType(tiles[0].element, max(each.streams for each in tiles), max(each.lanes for each in tiles))

        def generate(_: Any, builder: Any, signature: Any, args: Any) -> Any:
            operands = (
                streams_of(builder, value, kind, tile)
                if isinstance(kind, TileType)
                else [_spread(builder, value, kind, tile.lanes)] * tile.streams
                for value, kind in zip(cgutils.unpack_tuple(builder, args[0], len(kinds)), kinds, strict=True)
            )
            results = function(*(Lanes(builder, _joined(builder, each)) for each in operands))
            streams = [range(at * tile.lanes, (at + 1) * tile.lanes) for at in range(tile.streams)]
            packed = [
                cgutils.pack_array(builder, [shuffle(builder, output.value, each) for each in streams])
                for output in (results if several else [results])
            ]
            return cgutils.pack_array(builder, packed) if several else packed[0]

        return (types.UniTuple(tile, several) if several else tile)(types.StarArgTuple.from_types(kinds)), generate

    define.__name__ = function.__name__
    return primitive(define)
