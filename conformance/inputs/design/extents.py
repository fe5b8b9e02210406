"""The sizes at which a kernel's forms may be called: a seeded pool, from which the design chooses."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle

import numpy as np

from ....backends.tensors import Layout
from ...spec.forms import SMALL_EXTENTS, Form, Role, slot
from ...spec.signature import Signature
from .calls import LONG, NNZ, Bulk, Call

#: Past the 65,535 blocks that a grid has along y and z, and a 16-bit counter; and past them with 16 rows in a block.
LAUNCH, FAR = 65_537, 1_048_577
#: The levels of an extent, with their shares of the draws: odd values, multiples of 8 and 64, and their neighbours.
LEVELS = {
    (1,): 1,
    (2, 3, 3, 4, 5, 7): 4,
    (8, 8, 9, 15, 16, 17, 24, 31, 32): 3,
    (33, 33, 35, 40, 40, 49, 56, 63): 3,
    (64, 64, 64, 65, 65, 72, 96, 127, 128, 129, 192, 255, 256, 257): 5,
    (513, 513, 520, 575, 576, 576, 577, 769, 1023, 1024, 1025): 5,
    (2304, 4095, 4096, LONG, 4160, 8193): 1,
}
#: The most elements in a tensor of a call, by which calls are classed from cheap to dear.
LIMITS = (1 << 12, 1 << 15, 100_000, 345_000, 1_400_000, 1 << 22)
# What an extent is lowered to where a call is too large.
_LOWERED = (1, 2, 3, 3, 3, 4, 5, 8, 8)
_SHARES = {Role.MAIN: 8, Role.VARIANT: 4, Role.CORNER: 1}
_POOL = 2500
# Distinct, and past any small number in a form, so that an output's size shows which symbols it grows with.
_PRIMES = (11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53)
# The reference of a sparse kernel may walk its cells, at a fraction of the cost of an entry.
_CELLS_AN_ENTRY = 16


#: By rank, the tensors of real models, cut down as far as keeps each long extent past several tiles: activations and
#: weights; tokens in a batch; attention's scores and heads, images early and late in a network, and filters.
_MODELS = {
    1: [(576,)],
    2: [(576, 576), (64, 576), (576, 64), (3, 576), (8, 64)],
    3: [(3, 576, 576), (8, 64, 576), (64, 64, 64)],
    4: [
        *((1, 3, 576, 576), (3, 3, 576, 64), (3, 576, 3, 64), (3, 3, 64, 576), (8, 8, 64, 64), (8, 64, 8, 64)),
        *((3, 64, 40, 40), (3, 576, 8, 8), (576, 64, 3, 3), (64, 576, 3, 3), (576, 576, 1, 1)),
    ],
}


@dataclass(frozen=True)
class Sized:
    """A form at many sizes."""

    signature: Signature
    at: int
    #: A column for each of `symbols`.
    sizes: np.ndarray
    #: For each dense tensor that the rule gives: a factor, and the symbols that it grows with.
    derived: Sequence[tuple[float, Sequence[str]]] = ()
    #: Which of them are those of a real model.
    models: np.ndarray | bool = False

    @cached_property
    def form(self) -> Form:
        return self.signature.forms[self.at]

    @cached_property
    def deep(self) -> bool:
        return self.form.rank > max(4, self.signature.forms[0].rank)

    @property
    def common(self) -> bool:
        return self.form.role is Role.MAIN or (self.form.role is Role.VARIANT and not self.deep)

    @property
    def usual(self) -> bool:
        """It has the attributes of the first form, or is a main one of a higher rank."""
        first = self.signature.forms[0]
        alone = self.form.role is Role.MAIN and self.form.rank > first.rank
        return alone or (self.signature.defaults | dict(first.attrs)).items() >= self.form.attrs.items()

    @cached_property
    def sparse(self) -> list[str]:
        names = (each.name for each in self.signature.inputs if each.layout is not Layout.DENSE)
        return [name for name in names if name in self.form.shapes]

    @cached_property
    def symbols(self) -> list[str]:
        return self.form.symbols + [NNZ] * bool(self.sparse)

    @property
    def extents(self) -> np.ndarray:
        """The sizes without the count of entries."""
        return self.sizes[:, : len(self.form.symbols)]

    def call(self, row: int) -> Call:
        sizes = dict(zip(self.symbols, self.sizes[row].tolist(), strict=True))
        return Call(self.at, sizes | ({NNZ: int(self.entries[row])} if self.sparse else {}))

    def product(self, factors: Sequence[str]) -> np.ndarray:
        """In floating point, since that of a deep form overflows."""
        found = np.ones(len(self.sizes))
        for each in factors:
            found = found * (self.sizes[:, self.symbols.index(each)] if each.isidentifier() else int(each))
        return found

    def size(self, name: str, axes: slice = slice(None)) -> np.ndarray:
        return np.abs(self.product([factor for extent in self.form.extents(name)[axes] for factor in extent]))

    def cells(self, name: str) -> np.ndarray:
        return self.size(name, slice(len(self.form.extents(name)) - self.form.dense_dims(name)))

    @property
    def entries(self) -> np.ndarray:
        return np.minimum(self.sizes[:, -1], self.cells(self.sparse[0]))

    @property
    def elements(self) -> np.ndarray:
        """An estimate of the largest tensor of each call."""
        found = [scale * self.product(symbols) for scale, symbols in self.derived]
        for name in (name for name in self.form.shapes if slot(name)[0] in self.signature.input_names):
            if name in self.sparse:
                cells = np.maximum(self.cells(name), 1)
                stored = self.entries * self.size(name) / cells
                found += [stored, self.size(name) / _CELLS_AN_ENTRY, self.size(name, slice(-1))]
            else:
                found.append(self.size(name))
        return np.max([*found, *self.extents.T, np.ones(len(self.sizes))], axis=0)


def drawn_extents(rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    values = np.array([each for level in LEVELS for each in level])
    shares = np.array([share / len(level) for level, share in LEVELS.items() for _ in level])
    return values[np.searchsorted(shares.cumsum(), rng.random(shape) * shares.sum()).clip(max=len(values) - 1)]


def growth(signature: Signature, at: int, bulk: Callable[[Call], Bulk | None]) -> list[tuple[float, list[str]]]:
    """How the tensors of a form grow, as far as one call at prime sizes shows."""
    primes = dict(zip(signature.forms[at].symbols, _PRIMES, strict=False))
    found = bulk(Call(at, primes)) if len(primes) < 7 else None
    grown = ((size, [s for s, prime in primes.items() if size % prime == 0]) for size in found.dense) if found else ()
    return list({(size / np.prod([primes[s] for s in symbols]), tuple(symbols)) for size, symbols in grown if size})  # type: ignore


def lowered(rng: np.random.Generator, sized: Sized, limits: np.ndarray) -> None:
    """Lowers extents, each chosen at random, until each call is within its limit."""
    count = len(sized.symbols)
    order = np.argsort(rng.random(sized.sizes.shape), axis=1)
    for turn in range(2 * count):
        if not len(rows := np.flatnonzero(sized.elements > limits)):
            break
        small = np.array(_LOWERED if turn < count else (1, 2, 2))
        columns, lower = order[rows, turn % count], small[rng.integers(len(small), size=len(rows))]
        sized.sizes[rows, columns] = np.minimum(sized.sizes[rows, columns], lower)


def pool(signature: Signature, rng: np.random.Generator, bulk: Callable[[Call], Bulk | None]) -> Iterator[Sized]:
    forms = _distinct(signature.forms)
    weights = {at: _SHARES[form.role] * min(len(form.symbols), 4) ** 2 for at, form in forms.items()}
    for at in forms:
        derived = growth(signature, at, bulk)
        symbols = Sized(signature, at, np.empty(0)).symbols
        count = min(_POOL * weights[at] // max(sum(weights.values()), 1) + 8 * bool(symbols), 40 * 6 ** len(symbols))
        sized = Sized(signature, at, drawn_extents(rng, (count, len(symbols))), derived)
        if sized.sparse:
            sized.sizes[:, -1] *= rng.integers(1, 4, count) ** 2
        limits = np.array(LIMITS[: 3 if sized.common else 2])[[0, 1, 1, -1]]
        lowered(rng, sized, limits[rng.integers(len(limits), size=count)])
        chosen = [tuple(each.get(symbol, 0) for symbol in symbols) for each in _chosen(sized)]
        models = {tuple(each[symbol] for symbol in symbols) for each in _of_models(sized)} if sized.common else set()
        rows = list(dict.fromkeys([*chosen, *sorted(models), *map(tuple, sized.sizes.tolist())]))
        sized = replace(sized, sizes=np.array(rows, np.int64).reshape(len(rows), len(symbols)))
        affordable = sized.elements <= LIMITS[3 + sized.usual]
        yield replace(sized, models=np.array([row in models for row in rows]) & affordable)


def _distinct(forms: Sequence[Form]) -> dict[int, Form]:
    """By their places, those that are not rare. Of two that differ only in their symbols' names, the stronger role."""
    found: dict[str, int] = {}
    for at, form in sorted(enumerate(forms), key=lambda each: list(Role).index(each[1].role)):
        if form.role is not Role.RARE:
            outlines = form.outlines(dict(zip(form.symbols, cycle(_PRIMES))))
            found.setdefault(repr((outlines, sorted(form.attrs.items()), form.absent)), at)
    return {at: forms[at] for at in sorted(found.values())}


def _of_models(sized: Sized) -> Iterator[dict[str, int]]:
    """The form's tensor of highest rank takes each shape. Its other symbols are small, a tile or several."""
    form = sized.form
    for name in sorted(form.shapes, key=lambda name: -len(form.extents(name)))[:1]:
        for shape in _MODELS.get(len(form.extents(name)), ()):
            sizes = {}
            for extent, size in zip(form.extents(name), shape, strict=True):
                symbols = [each for each in extent if each.isidentifier()]
                sizes |= dict.fromkeys(symbols, 3) | dict.fromkeys(
                    symbols[-1:], 192 if extent[1:] and size > 512 else size
                )
            others = [each for each in form.symbols if each not in sizes]
            for rest in itertools.islice(itertools.product((3, 64, 576), repeat=len(others)), 27):
                yield dict.fromkeys(form.symbols, 3) | dict(zip(others, rest, strict=True)) | sizes | {NNZ: 4096}


def _chosen(sized: Sized) -> Iterator[Mapping[str, int]]:
    """The sizes that chance would seldom give. The first are the form's small ones."""
    symbols, sparse = sized.form.symbols, bool(sized.sparse)
    small = dict(zip(symbols, cycle(SMALL_EXTENTS))) | {NNZ: 5}
    medium = dict(zip(symbols, cycle([(1031,), (19, 37), (7, 11, 9), (7, 11, 5, 3)][min(len(symbols), 4) - 1])))
    yield from (small, medium | {NNZ: 300})
    yield from (dict.fromkeys(symbols, rest) | {each: 300, NNZ: 300} for each in symbols for rest in (1, 2, 8))
    if not sized.common:
        return
    for size in (1, 4, 16, 64, 513):
        yield from (dict.fromkeys(symbols, size) | {NNZ: nnz} for nnz in [4096, size, FAR][: 1 + 2 * sparse])
    yield from (sizes | {NNZ: nnz} for sizes in (small, medium) for nnz in (0, 1, 5, FAR) * sparse)
    for symbol in symbols:
        yield small | {symbol: 0}
        beside = [dict.fromkeys(symbols, 1) | {other: 2, NNZ: LAUNCH} for other in symbols]
        yield from (sizes | {symbol: size} for sizes in beside for size in (LONG, 33_000))
        if sized.form.role is Role.MAIN:
            yield from (small | {other: 1056, symbol: 0} for other in symbols)
            yield from (dict.fromkeys(symbols, 1) | {other: 576, symbol: 513, NNZ: 4096} for other in symbols)
            for sizes, size in itertools.product([small, *beside], (1, 17, LONG, LAUNCH, FAR)):
                yield from (sizes | {symbol: size, NNZ: nnz} for nnz in [2500, 3][: 1 + sparse])
            for size in (LAUNCH, FAR) if sparse else ():
                side = int(size**0.5) + 1
                yield dict.fromkeys(symbols, 1) | dict.fromkeys(symbols[:1], side) | {symbol: side * 2, NNZ: size}
    yield from [dict.fromkeys(symbols, 0)] * (sized.form.role is Role.MAIN)
