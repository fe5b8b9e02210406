"""Whether outputs are right: type, shape, dtype and sparse structure first, then values against the bound."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from ...backends.dtypes import is_floating
from ...backends.errors import InvalidArgument, UsageError
from ...backends.tensors import Coo, Csr, Layout, Shape, Tensor, arrays_of, layout_of, values_of, with_values
from ..claims.diagnosis import Sample, diagnose, number_text
from ..claims.entries import conformed, in_order_of, structure_fault
from ..claims.findings import Cause, Clue, Finding, Mismatch, Sign
from ..claims.laws import Random
from ..claims.parts import Comparison, Part
from ..claims.pattern import at_entries, beyond, wrong_pattern
from ..claims.randomness import improbable
from ..files.case import Tolerance
from ..files.casting import cast
from ..inputs.arguments import Arguments
from ..numerics.arithmetic import Allowance, Arithmetic
from ..numerics.balls import Ball
from ..numerics.bound import CANCELLED, BallBound, Bound, SumBound
from ..numerics.sparse import absent_from, coordinates, positions, same_indices
from ..numerics.terms import Block, Entries, Terms, terms
from ..spec.definition import Definition, Expected
from ..spec.evaluation import numbers_of
from .counterfactuals import counterfactuals

# A bound below this share of the inputs' size decides, even if zero is within it: zero is then a good answer.
_NEGLIGIBLE = 2.0**-10
# A sum of n terms is usually √n of them. With fewer than this, its worst case is negligible already.
_MANY_TERMS = 64
# Each guess at a cause runs the reference again.
_GUESSED_BYTES = 256 << 10
_GUESSED_PIECE_BYTES = 8 << 20
#: Called with a judge, and the tensors that it has just compared.
Observer = Callable[["Judge", Mapping[str, Any]], None]


def unobserved(judge: "Judge", outputs: Mapping[str, Any]) -> None:
    pass


def unlisted(outputs: Mapping[str, Any]) -> dict[str, Any]:
    """With each tensor of a list under a name of its own, such as "x_grad[0]"."""
    parts = ((name, arrays_of(each) if isinstance(each, list) else {"": each}) for name, each in outputs.items())
    return {name + at: tensor for name, each in parts for at, tensor in each.items()}


class Judge:
    """Judges any number of runs on one set of arguments, and computes the reference once."""

    def __init__(
        self,
        spec: Definition,
        arguments: Arguments,
        allow: frozenset[Allowance] = frozenset(),
        written: Mapping[str, Tensor] | None = None,
        tolerance: Tolerance | None = None,
        store: Path | None = None,
        mistake: str | None = None,
    ) -> None:
        assert not isinstance(arguments.shapes, InvalidArgument)
        self.spec, self.arguments, self.shapes = spec, arguments, arguments.shapes
        # The errors of a term that is gathered again and again do not cancel, whatever the signs of the others.
        tight = arguments.own and not spec.gathers
        self.rules = Arithmetic(arguments.dtype, arguments.origin, allow, tight, mistake)
        self._tolerance, self._store = tolerance, None if spec.returned else store
        self._returned: Mapping[str, Any] = {}
        self._written: dict[str, Tensor] = {}
        self._parts: dict[str, list[Part]] = {}
        self._failed = False
        #: Set by `assess` where an output was right only by a bound that admits zeros too.
        self.undecided: Finding | None = None
        #: Where these arguments are a piece of a larger call, the place of each output in that call's.
        self.box: Mapping[str, Block] = {}
        #: Whether a wrong value is worth running the reference again, to guess at its cause.
        self.guesses = True
        for name, tensor in (written or {}).items():
            if name not in arguments.leaves:
                raise UsageError(f"{name} is expected, but these arguments make only {', '.join(arguments.leaves)}")
            tensor = conformed(name, tensor, arguments.leaves[name], self.structure(name))
            values = cast(values_of(tensor), arguments.leaves[name].dtype, f"the expected {name}")
            self._written[name] = with_values(tensor, values)

    @cached_property
    def expected(self) -> dict[str, Expected]:
        return self.spec.expected(self.arguments.values, self.shapes, self.rules, self._returned)

    @cached_property
    def _narrow(self) -> "Judge | None":
        return None if self.arguments.own else self.narrowed()

    def narrowed(self) -> "Judge | None":
        """One whose bound is nowhere wider than this one's, costs less, and is enough for most right outputs."""
        dense = all(leaf.layout is Layout.DENSE for leaf in self.arguments.leaves.values())
        if self.spec.polynomial or self.spec.returned or not dense:
            return None
        judge = Judge(self.spec, self.arguments, self.rules.allow)
        judge.rules = replace(self.rules, narrow=True, mistakes={})
        return judge

    @property
    def laws(self) -> dict[str, Random]:
        return {name: each for name, each in (self._narrow or self).expected.items() if isinstance(each, Random)}

    def admits(self, outputs: Mapping[str, Any]) -> bool:
        """Whether these well-formed outputs are right. False where that takes more than a comparison."""
        stated = [self.expected[name] for name in outputs]
        if any(isinstance(each, Random) or (isinstance(each, Entries) and each.free) for each in stated):
            return False
        return all(part.admits(self.values(name, got)) for name, got in outputs.items() for part in self.parts(name))

    def _is_surely_right(self, outputs: Mapping[str, Any]) -> bool:
        """A user's values take the long way, which finds out whether the bound decides."""
        return not self.arguments.own and (self._narrow or self).admits(outputs)

    @property
    def leaves_a_choice(self) -> bool:
        return any(name in self.shapes for name in self.spec.returned) or bool(self.laws)

    def _entries(self, name: str) -> Entries | None:
        expected = None if self.arguments.leaves[name].layout is Layout.DENSE else self.expected[name]
        return expected if isinstance(expected, Entries) else None

    def structure(self, name: str) -> Coo | Csr | None:
        entries = self._entries(name)
        return entries and entries.like

    def assess(self, outputs: Mapping[str, Any], seen: Observer = unobserved) -> Finding | None:
        """The first fault in these host outputs."""
        tensors, leaves = unlisted(outputs), self.arguments.leaves
        with np.errstate(all="ignore"):
            if finding := next(filter(None, (self.malformed(name, tensors[name]) for name in leaves)), None):
                return finding
            self.follow(outputs)
            # After a failure the real bound is at hand.
            if not self._failed and self._is_surely_right({name: tensors[name] for name in leaves}):
                return None
            finding = self.wrong(tensors, seen)
            self._failed = finding is not None
            return finding

    def wrong(self, outputs: Mapping[str, Any], seen: Observer) -> Finding | None:
        """The first fault in the values of those well-formed outputs that are judged."""
        names = sorted(filter(outputs.__contains__, self.arguments.leaves), key=lambda n: n not in self.spec.returned)
        finding = next(filter(None, (self._wrong_values(name, outputs[name]) for name in names)), None)
        seen(self, {name: outputs[name] for name in names})
        return finding

    def follow(self, outputs: Mapping[str, Any]) -> None:
        """Where the reference goes by a choice of the kernel's, each call has its own."""
        if returned := {name: outputs[name] for name in self.spec.returned if name in outputs}:
            self._returned, self._parts = returned, {}
            vars(self).pop("expected", None)

    def malformed(self, name: str, got: Any) -> Finding | None:
        entries, leaf = self._entries(name), self.arguments.leaves[name]
        finding = structure_fault(name, got, leaf, entries)
        if not finding and name in self._written:
            written = self._written[name]
            if entries is not None and not isinstance(written, np.ndarray):
                entries = replace(entries, like=written)
            finding = structure_fault(name, got, replace(leaf, shape=written.shape), entries, written=True)
        return finding

    def values(self, name: str, got: Tensor) -> np.ndarray:
        """A well-formed output's values, in the reference's order."""
        expected = self.expected[name]
        if isinstance(expected, Entries) and not isinstance(got, np.ndarray):
            if expected.free:
                return at_entries(got, expected.like)
            if not expected.ordered:
                return got.values[in_order_of(got, expected.like)]
        return values_of(got)

    def _wrong_pattern(self, name: str, got: Any, entries: Entries, values: np.ndarray) -> Finding | None:
        """In a free pattern, an entry is missing only where 0 is wrong."""
        written: Any = self._written.get(name)
        if written is not None and len(unreached := beyond(written, entries)):
            return wrong_pattern(name, got, unreached, unreached[:0]).noting(Clue(Sign.CASE_FILE))
        if same_indices(got, entries.like):
            return None
        cells, extra = positions(entries.like), beyond(got, entries)
        absent = absent_from(cells, positions(got))
        wrong = [part.wrong(values).reshape(len(cells), -1).any(axis=1) for part in self.parts(name) if absent.any()]
        missing = cells[absent & np.any(wrong, axis=0)]
        return wrong_pattern(name, got, missing, extra) if len(missing) or len(extra) else None

    def parts(self, name: str) -> list[Part]:
        """What an output's values must be; nothing where they are unspecified or random."""
        if name not in self._parts:
            self._parts[name] = list(self._make_parts(name))
        return self._parts[name]

    def _make_parts(self, name: str) -> Iterator[Part]:
        stated, dtype, written = (
            _stated(self.expected[name]),
            self.arguments.leaves[name].dtype,
            self._written.get(name),
        )
        if stated is None or isinstance(stated, Random):
            return
        unrounded = None
        if written is not None:
            written = self.values(name, written)
            if self.arguments.unrounded is not None and not isinstance(stated, np.ndarray):
                unrounded = self.spec.expected(self.arguments.unrounded, self.shapes, self.rules, self._returned)[name]
                unrounded = numbers_of(_stated(unrounded), written.shape)
        for suffix in (".real", ".imag") if dtype.kind == "c" else ("",):
            store = self._store and self._store / f"{name}{suffix}.windows"
            verbatim = isinstance(stated, np.ndarray)
            yield Part(suffix, self._bound(stated, suffix, dtype), verbatim, written, unrounded, self._tolerance, store)

    def _bound(self, stated: Any, suffix: str, dtype: np.dtype) -> Bound:
        if isinstance(stated, Ball):
            part = np.imag(stated.centre) if suffix == ".imag" else np.real(stated.centre)
            return BallBound(Ball(part, stated.radius, stated.spill), dtype, self.rules)
        whole = stated if isinstance(stated, Terms) else terms(stated)
        rules = self.rules if isinstance(stated, Terms) else Arithmetic(dtype)
        return SumBound(whole.part(suffix == ".imag") if suffix else whole, dtype, rules)

    def _wrong_values(self, name: str, got: Tensor) -> Finding | None:
        if isinstance(law := self.expected[name], Random):
            return improbable(name, values_of(got), law)
        vacuous, values = [], self.values(name, got)
        if isinstance(law, Entries) and law.free:
            if finding := self._wrong_pattern(name, got, law, values):
                return finding
            got = with_values(law.like, values)
        for part in self.parts(name):
            comparison = part.against(values)
            if comparison.off:
                return self._mismatch(name, got, part, comparison)
            vacuous.append(comparison.vacuous)
        if self.arguments.own and vacuous and all(vacuous) and not self._negligible(name, max(vacuous)[0], values.size):
            self.undecided = Finding(Cause.UNDECIDED, (Clue(Sign.UNDECIDED, name, *max(vacuous)),), name)
        return None

    def _negligible(self, name: str, bound: float, elements: int) -> bool:
        """Whether a bound is small beside the smallest input, or beside what a long sum of them usually is."""
        read = (self.arguments.values[name] for name in self.spec.signature.read_by(self.arguments.wanted))
        arrays = (array for each in read for array in arrays_of(each).values() if is_floating(array.dtype))
        sizes = [np.abs(array[np.isfinite(array)]).astype(np.float64) for array in arrays]
        if bound <= _NEGLIGIBLE * min([1.0, *(size.max(initial=0) or 1.0 for size in sizes)]):
            return True
        if all(part.cancels() for part in self.parts(name)):
            return True
        largest = max((size.size for size in sizes), default=0)
        if largest <= _MANY_TERMS * elements:
            return False
        usual = min(1.0, *(np.sqrt(np.mean(size**2)) or 1.0 for size in sizes if size.size == largest))
        return bound <= CANCELLED * usual * np.sqrt(largest / elements)

    def _mismatch(self, name: str, got: Tensor, part: Part, comparison: Comparison) -> Finding:
        worst, values = comparison.samples[0], values_of(got)
        flat = int(np.ravel_multi_index(worst.index, part.bound.shape))
        index: Shape = tuple(int(at) for at in np.unravel_index(flat, values.shape))
        expected = self.expected[name]
        free = isinstance(expected, Entries) and expected.free
        if isinstance(expected, Entries) and not (expected.ordered or free or isinstance(got, np.ndarray)):
            index = (int(np.arange(got.nnz)[in_order_of(got, expected.like)][index[0]]), *index[1:])
        dtype, inputs = part.of(values).dtype, None if self.spec.polynomial else self._inputs_at(values.shape, index)
        if name in self.box:
            index = tuple(at + each.start for at, each in zip(index, self.box[name], strict=True))
        shown = (number_text(worst.got, dtype), number_text(worst.expected, dtype), f"{worst.bound:.3g}")
        label = f"{name}{'' if layout_of(got) is Layout.DENSE else '.values'}{list(index) or ''}{part.suffix}"
        if free and not isinstance(got, np.ndarray):
            # The kernel's own entries may be in any order, so the cell is named.
            label = f"{name}{[*(int(each[index[0]]) for each in coordinates(got)), *index[1:]]}{part.suffix}"
        clues: list[Clue | None] = [Clue(Sign.VALUE, label, *shown, comparison.off, values.size), inputs]
        if part.written is not None and part.agrees_with_reference(self.values(name, got), worst.index):
            clues.append(Clue(Sign.CASE_FILE))
        else:
            clues.append(
                self._guess(name, got, worst)
                or diagnose(comparison.samples, part.bound, self.arguments.values, part.suffix)
            )
        mismatch = Mismatch(name, index, *shown, comparison.off, values.size)
        return Finding(Cause.VALUES, tuple(filter(None, clues)), name, mismatch)

    def _inputs_at(self, shape: Shape, index: Shape) -> Clue | None:
        arrays = {name: values_of(each) for name, each in self.arguments.values.items() if hasattr(each, "shape")}
        there = {name: str(array[index]) for name, array in arrays.items() if array.shape == shape}
        return Clue(Sign.INPUTS, there) if there else None

    def _guess(self, name: str, got: Tensor, worst: Sample) -> Clue | None:
        """A change to the arguments or to the formula under which the output would be right."""
        if not self.guesses or self.arguments.nbytes > (_GUESSED_PIECE_BYTES if self.box else _GUESSED_BYTES):
            return None
        block = tuple(slice(at, at + 1) for at in worst.index)
        for clue, arguments, allow, mistake in counterfactuals(self.spec, self.arguments, self.rules):
            other = Judge(self.spec, arguments, allow, mistake=mistake)
            other._returned = self._returned
            parts = other.parts(name) if name in arguments.leaves else []
            if (
                parts
                and prod(parts[0].bound.shape) == other.values(name, got).size
                and all(part.admits(other.values(name, got)) for part in parts)
            ):
                # A wider bound agrees with more, and so explains nothing but a NaN, or what an allowance is for.
                bound = (
                    np.max(parts[0].window(block).bound)
                    if parts[0].bound.shape == self.parts(name)[0].bound.shape
                    else 0
                )
                sharp = bound <= max(4 * worst.bound, abs(worst.got - worst.expected) / 4)
                if sharp or allow != self.rules.allow or not np.isfinite(worst.got):
                    return clue
        return None


def _stated(expected: Expected) -> Any:
    return expected.values if isinstance(expected, Entries) else expected
