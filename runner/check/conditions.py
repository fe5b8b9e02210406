"""From calls that fail and calls that pass, the few conditions that tell them apart, in words."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

from ...backends.tensors import Shape
from ...conformance.files.case import Generated
from ...conformance.inputs.design.calls import Call, case_of, levels_of
from ...conformance.inputs.design.factors import Factor, Level
from ...conformance.spec.signature import Signature

_MODULI = (2, 4, 8, 16, 32, 64, 128, 256, 3, 5, 7)
_AXES = ("axis", "dim")


@dataclass(frozen=True)
class Seen:
    """What a kernel could tell of one call."""

    dtype: str
    #: Of the tensors that the form names.
    shapes: Mapping[str, Shape]
    entries: Mapping[str, int]
    attrs: Mapping[str, Any]
    levels: Mapping[str, Level]

    @classmethod
    def of(cls, signature: Signature, factors: Sequence[Factor], call: Call, dtype: str) -> "Seen":
        case, outlines = case_of(signature, factors, call), signature.forms[call.form].outlines(call.sizes)
        shapes = {name: each.shape for name, each in outlines.items() if name not in signature.attrs}
        sparse = ((name, each.nnz) for name, each in case.inputs.items() if isinstance(each, Generated))
        levels = levels_of(call, factors)
        levels = {each.name: levels[each.name] for each in factors if not each.attr}
        return cls(
            dtype,
            shapes,
            {name: nnz for name, nnz in sparse if nnz is not None},
            signature.defaults | dict(case.attrs),
            levels,
        )

    def extent(self, name: str, axis: int | str) -> int | None:
        """An axis may be the name of an attribute."""
        shape, at = self.shapes.get(name, ()), self.attrs[axis] if isinstance(axis, str) else axis
        return shape[int(at)] if isinstance(at, int | float) and -len(shape) <= at < len(shape) else None


#: Its words, and whether it holds of a call.
Condition = tuple[str, Callable[[Seen], bool]]


def telling_apart(smallest: Seen, failing: Sequence[Seen], passing: Sequence[Seen]) -> list[str] | None:
    """Conditions that all hold of each call that fails, and of none that passes. None if there are no such."""
    true = [(words, holds) for words, holds in _candidates(smallest, failing) if all(map(holds, failing))]
    ruled_out = {words: {at for at, each in enumerate(passing) if not holds(each)} for words, holds in true}
    chosen, left = [], set(range(len(passing)))
    while left:
        best = max(ruled_out, key=lambda words: len(ruled_out[words] & left), default=None)
        if best is None or not ruled_out[best] & left:
            return None
        chosen.append(best)
        left -= ruled_out[best]
    for words in list(chosen):
        if len(set().union(*(ruled_out[other] for other in chosen if other != words))) == len(passing):
            chosen.remove(words)
    return [words for words in ruled_out if words in chosen]


def _candidates(smallest: Seen, failing: Sequence[Seen]) -> Iterator[Condition]:
    """Of two that tell the same calls apart, the one that is likelier in a kernel's source comes first."""
    dtypes = list(dict.fromkeys(each.dtype for each in failing))
    yield f"dtype is {' or '.join(dtypes)}", lambda call: call.dtype in dtypes
    for name, level in smallest.levels.items():
        yield level.says, lambda call, name=name, level=level: call.levels[name] is level
        kinds = list({each.levels[name].says: None for each in failing})
        if 1 < len(kinds) <= 4:
            yield f"({' or '.join(kinds)})", lambda call, name=name, kinds=kinds: call.levels[name].says in kinds
    for name, value in smallest.attrs.items():
        yield (
            f"{name} is {list(value) if isinstance(value, tuple) else value}",
            lambda call, name=name, value=value: call.attrs[name] == value,
        )
    for name, shape in smallest.shapes.items():
        yield from _of_a_rank(name, len(shape))
    for name, nnz in smallest.entries.items():
        yield from _of_a_number(
            nnz, lambda call, name=name: call.entries.get(name), f"the count of entries of {name} is {{}}"
        )
    for name, shape in smallest.shapes.items():
        yield (
            f"{name} has more than {prod(shape) - 1:,} elements",
            lambda call, name=name, shape=shape: name in call.shapes and prod(call.shapes[name]) >= prod(shape),
        )
        for axis in (*(each for each in _AXES if each in smallest.attrs), *range(len(shape)), *range(-len(shape), 0)):
            if (extent := smallest.extent(name, axis)) is not None:
                yield from _of_a_number(
                    extent, lambda call, name=name, axis=axis: call.extent(name, axis), f"{name}.shape[{axis}] is {{}}"
                )
        if (rows := _rows(smallest, name)) > 1:
            yield (
                f"{name} has more than {'one row' if rows == 2 else f'{rows - 1:,} rows'}",
                lambda call, name=name, rows=rows: _rows(call, name) >= rows,
            )
        yield from _of_a_number(
            prod(shape), lambda call, name=name: prod(call.shapes.get(name, ())), f"the size of {name} is {{}}"
        )
    for name, value in smallest.attrs.items():
        for at, number in enumerate(value if isinstance(value, tuple) else [value]):
            if type(number) is int:
                label = f"{name}[{at}]" if isinstance(value, tuple) else name
                yield from _of_a_number(
                    number, lambda call, name=name, at=at: _item(call.attrs[name], at), f"{label} is {{}}"
                )


def _item(value: Any, at: int) -> int | None:
    return next(iter((value if isinstance(value, tuple) else (value,))[at:]), None)


def _rows(call: Seen, name: str) -> int:
    """Along the attribute that names an axis, or else along the last."""
    extent = call.extent(name, next((each for each in _AXES if each in call.attrs), -1))
    return prod(call.shapes[name]) // extent if extent else 0


def _of_a_rank(name: str, rank: int) -> Iterator[Condition]:
    yield f"{name} has rank {rank} or more", lambda call: len(call.shapes.get(name, ())) >= rank
    yield f"{name} has rank {rank}", lambda call: len(call.shapes.get(name, ())) == rank


def _of_a_number(value: int, read: Callable[[Seen], int | None], sentence: str) -> Iterator[Condition]:
    tests: dict[str, Callable[[int], bool]] = {
        f"more than {value - 1:,}": lambda n: n >= value,
        f"{value:,}": lambda n: n == value,
        f"at most {value:,}": lambda n: n <= value,
    }
    for modulus in _MODULI:
        if value % modulus:
            tests["odd" if modulus == 2 else f"no multiple of {modulus}"] = lambda n, m=modulus: n % m != 0
        rest = f"{value % modulus} past " * bool(value % modulus)
        tests[f"{rest}a multiple of {modulus}"] = lambda n, m=modulus: n % m == value % m
    for words, test in tests.items():
        yield sentence.format(words), lambda call, test=test: (n := read(call)) is not None and test(n)
