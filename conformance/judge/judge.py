"""Whether outputs are right: type, shape, dtype and sparse structure first, then values against the bound."""

import pickle
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from ...backends.dtypes import is_floating
from ...backends.errors import InvalidArgument
from ...backends.tensors import Coo, Csr, Layout, Shape, Tensor, layout_of, values_of, with_values
from ..execute.findings import Cause, Finding, Mismatch
from ..files.case import Expectation, Tolerance
from ..files.casting import cast
from ..inputs.arguments import Arguments, load, longest_sum
from ..spec.definition import Spec
from ..spec.precision import Allowance
from ..spec.terms import Block, Entries, Expected, Terms, blocks, terms
from .bound import Bound, Window, within
from .diagnosis import Sample, diagnose, number_text
from .structure import in_order_of, structure_fault

# Windows of outputs up to this many elements are kept between runs: 32 bytes each.
_KEPT_ELEMENTS = 1 << 21
_SAMPLES = 48


@dataclass(frozen=True, eq=False)
class Part:
    """A real output, or the real or imaginary part of a complex one, and what it must be."""

    #: "", ".real" or ".imag"
    suffix: str
    bound: Bound
    written: np.ndarray | None = None
    #: The same terms before the written inputs were rounded.
    unrounded: Terms | None = None
    tolerance: Tolerance | None = None
    #: A file through which processes that judge the same output share its windows.
    store: Path | None = None

    def of(self, values: np.ndarray) -> np.ndarray:
        values = np.imag(values) if self.suffix == ".imag" else np.real(values) if self.suffix else values
        return values.reshape(self.bound.terms.shape)

    def window(self, block: Block) -> Window:
        dtype = self.bound.dtype
        if not is_floating(dtype):
            exact = (
                self.bound.terms.evaluate(block, False).high if self.written is None else self.of(self.written)[block]
            )
            return Window(exact.astype(dtype))
        window = self.bound.window(block)
        if self.written is not None:
            bound = 2 * window.bound
            if self.unrounded is not None:
                bound = bound + np.nan_to_num(
                    np.abs(self.unrounded.evaluate(block, True).high - window.value), posinf=0
                )
            window = Window(self.of(self.written)[block].astype(np.float64), 0.0, bound, window.magnitude)
        if self.tolerance is not None and self.written is not None:
            bound = self.tolerance.atol + self.tolerance.rtol * np.abs(window.value)
            window = replace(window, bound=np.where(np.isfinite(window.value), bound, 0.0))
        return window

    @cached_property
    def _kept(self) -> list[tuple[Block, Window]]:
        return [(block, self.window(block)) for block in blocks(self.bound.terms.shape)]

    def windows(self) -> Iterator[tuple[Block, Window]]:
        computed = ((block, self.window(block)) for block in blocks(self.bound.terms.shape))
        if self.store is not None:
            return _through(self.store, computed)
        return iter(self._kept) if prod(self.bound.terms.shape) <= _KEPT_ELEMENTS else computed

    def compare(self, got: np.ndarray, window: Window) -> tuple[np.ndarray, np.ndarray]:
        """Which elements of one block are right, and the error of each."""
        if is_floating(got.dtype):
            return within(got, window, self.bound.dtype)
        got = got.view(np.uint8) if got.dtype.kind == "b" else got
        right = got == window.value
        return right, np.maximum(np.abs(got.astype(np.float64) - window.value), ~right)

    def is_plain_copy(self, got: np.ndarray) -> bool:
        copied = self.bound.terms.copied
        if copied is None or self.written is not None or copied.dtype != got.dtype:
            return False
        bits = f"u{got.itemsize}"
        return all((got[block].view(bits) == copied[block].view(bits)).all() for block in blocks(got.shape, 1 << 20))


class Judge:
    """Judges any number of runs on one set of arguments, and computes the reference once."""

    def __init__(
        self,
        spec: Spec,
        arguments: Arguments,
        allow: frozenset[Allowance] = frozenset(),
        expectation: Expectation | None = None,
        tolerance: Tolerance | None = None,
        store: Path | None = None,
    ) -> None:
        assert not isinstance(arguments.shapes, InvalidArgument)
        self.arguments, self.shapes = arguments, arguments.shapes
        self._spec, self._allow, self._tolerance, self._store = spec, allow, tolerance, store
        self._layouts = {output.name: output.layout for output in spec.signature.outputs}
        self._written: dict[str, Tensor] = {}
        self._parts: dict[str, list[Part]] = {}
        for name, source in expectation.outputs.items() if expectation else ():
            tensor = load(source, name, [arguments.dtype], self._layouts[name], like=self.structure(name))
            self._written[name] = with_values(tensor, cast(values_of(tensor), arguments.dtype, f"the expected {name}"))

    @cached_property
    def expected(self) -> dict[str, Expected]:
        return self._spec.expected(self.arguments.values)

    @property
    def longest(self) -> int:
        return longest_sum(self.expected, self.arguments.wanted)

    def structure(self, name: str) -> Coo | Csr | None:
        expected = self.expected[name]
        return expected.like if isinstance(expected, Entries) else None

    def assess(self, outputs: Mapping[str, Any]) -> Finding | None:
        """The first fault in these host outputs."""
        with np.errstate(all="ignore"):
            for check in (self.malformed, self._wrong_values):
                for name in self.arguments.wanted:
                    if finding := check(name, outputs[name]):
                        return finding
        return None

    def malformed(self, name: str, got: Any) -> Finding | None:
        expected = self.expected[name]
        entries = expected if isinstance(expected, Entries) else None
        fault = structure_fault(got, self._layouts[name], self.shapes[name], self.arguments.dtype, entries)
        if fault is None and name in self._written:
            written = self._written[name]
            if entries is not None and not isinstance(written, np.ndarray):
                entries = replace(entries, like=written)
            fault = structure_fault(got, self._layouts[name], written.shape, written.dtype, entries, written=True)
        return None if fault is None else Finding(Cause.STRUCTURE, name + fault)

    def values(self, name: str, got: Tensor) -> np.ndarray:
        """A well-formed output's values, in the reference's order."""
        expected = self.expected[name]
        if isinstance(expected, Entries) and not expected.ordered and not isinstance(got, np.ndarray):
            return got.values[in_order_of(got, expected.like)]
        return values_of(got)

    def parts(self, name: str) -> list[Part]:
        """What an output's values must be; nothing where they are unspecified."""
        if name not in self._parts:
            self._parts[name] = list(self._make_parts(name))
        return self._parts[name]

    def _make_parts(self, name: str) -> Iterator[Part]:
        stated = _stated(self.expected[name])
        if stated is None:
            return
        arguments, written = self.arguments, self._written.get(name)
        allow = self._allow if isinstance(stated, Terms) else frozenset()
        unrounded = None
        if written is not None:
            written = self.values(name, written)
            if arguments.unrounded is not None and isinstance(stated, Terms):
                unrounded = _stated(self._spec.expected(arguments.unrounded)[name])
                assert isinstance(unrounded, Terms)
        whole = stated if isinstance(stated, Terms) else terms(stated)
        for suffix in (".real", ".imag") if arguments.dtype.kind == "c" else ("",):
            mine, before = (each.part(suffix == ".imag") if each and suffix else each for each in (whole, unrounded))
            assert mine is not None
            store = self._store and self._store / f"{name}{suffix}.windows"
            bound = Bound(mine, arguments.dtype, arguments.origin, allow)
            yield Part(suffix, bound, written, before, self._tolerance, store)

    def _wrong_values(self, name: str, got: Tensor) -> Finding | None:
        parts = self.parts(name)
        if not parts:
            return None
        values = self.values(name, got)
        for part in parts:
            mine = part.of(values)
            if part.is_plain_copy(mine):
                continue
            off, samples = 0, []
            for block, window in part.windows():
                right, error = part.compare(mine[block], window)
                if not right.all():
                    off += right.size - int(np.count_nonzero(right))
                    samples = sorted(samples + _samples(mine, block, window, right, error), key=lambda s: -s.share)
                    del samples[_SAMPLES:]
            if samples:
                return self._mismatch(name, got, part, samples, off)
        return None

    def _mismatch(self, name: str, got: Tensor, part: Part, samples: list[Sample], off: int) -> Finding:
        worst, values = samples[0], values_of(got)
        flat = int(np.ravel_multi_index(worst.index, part.bound.terms.shape))
        index: Shape = tuple(int(at) for at in np.unravel_index(flat, values.shape))
        expected = self.expected[name]
        if isinstance(expected, Entries) and not expected.ordered and not isinstance(got, np.ndarray):
            index = (int(np.arange(got.nnz)[in_order_of(got, expected.like)][index[0]]), *index[1:])
        dtype = part.of(values).dtype
        shown = (number_text(worst.got, dtype), number_text(worst.expected, dtype), f"{worst.bound:.3g}")
        mismatch = Mismatch(name, index, *shown, off, values.size)
        label = f"{name}{'' if layout_of(got) is Layout.DENSE else '.values'}{list(index) or ''}{part.suffix}"
        message = (
            "{}: got {}, expected {}, bound {}".format(label, *shown) + f"; {off} of {values.size} elements are off"
        )
        if part.written is not None and _reference_agrees(part, part.of(self.values(name, got)), worst.index):
            hint = "the reference agrees with the kernel here, so look at the expected value in the case file"
        else:
            hint = diagnose(samples, part.bound, self.arguments.values, part.suffix)
        return Finding(Cause.VALUES, f"{message}; {hint}" if hint else message, mismatch)


def _through(store: Path, windows: Iterator[tuple[Block, Window]]) -> Iterator[tuple[Block, Window]]:
    """Read the windows from `store`, a file in this run's private folder, or write them there as they are computed."""
    if store.exists():
        with store.open("rb") as file:
            while file.peek(1):
                yield pickle.load(file)
        return
    partial = store.with_suffix(".partial")
    with partial.open("wb") as file:
        for window in windows:
            pickle.dump(window, file, protocol=5)
            yield window
    partial.rename(store)


def _reference_agrees(part: Part, got: np.ndarray, index: Shape) -> bool:
    block = tuple(slice(at, at + 1) for at in index)
    return part.tolerance is None and bool(part.compare(got[block], replace(part, written=None).window(block))[0].all())


def _stated(expected: Expected) -> Terms | np.ndarray | None:
    return expected.values if isinstance(expected, Entries) else expected


def _samples(got: np.ndarray, block: Block, window: Window, right: np.ndarray, error: np.ndarray) -> list[Sample]:
    """The worst wrong elements of a block."""
    bound, magnitude = np.broadcast_to(window.bound, right.shape), np.broadcast_to(window.magnitude, right.shape)
    # Where the bound is 0, the largest error is the worst.
    share = np.where(right, -1.0, np.nan_to_num(error / np.maximum(bound, 1e-150), nan=np.inf, posinf=np.inf))
    values = got[block].view(np.uint8) if got.dtype.kind == "b" else got[block]
    samples = []
    for flat in np.argsort(-share, axis=None, kind="stable")[: min(_SAMPLES, right.size - np.count_nonzero(right))]:
        at = np.unravel_index(flat, right.shape)
        index = tuple(int(inner) + part.start for inner, part in zip(at, block, strict=True))
        numbers = (values[at].item(), window.value[at].item(), float(bound[at]), float(magnitude[at]), float(share[at]))
        samples.append(Sample(index, *numbers))
    return samples
