"""The claim of a sparse output: its structure, and then its values."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from ...backends.dtypes import native
from ...backends.tensors import Coo, Csr, Layout, arrays_of, nbytes_of, with_values
from ..numerics.sparse import absent_from, cells_of, coordinates, is_coalesced, malformation, positions, same_indices
from ..numerics.terms import Terms
from .claim import Claim, Distances, Outputs, Slot
from .findings import Cause, Clue, Finding, Sign
from .parts import Part
from .pattern import at_entries, beyond, misordered, wrong_pattern


@dataclass(frozen=True, eq=False)
class Entries(Claim):
    """A sparse output: the structure of `like`, and values for its entries in that order.

    `values` is what a dense output may be, or None where they are unspecified. Unless `ordered`, the kernel may list
    the entries in any order, except that it must keep sorted ones sorted.
    """

    like: Coo | Csr = field()  # type: ignore
    values: Any
    ordered: bool = True
    #: The input was not sorted, though grouping its entries by row may have left `like` so.
    shuffled: bool = False
    #: Any well-formed tensor that stands for the same one is right. `like` is coalesced, and `ordered` asks the same.
    free: bool = False
    #: The cells that `like` does not store may be NaN, or for integers anything.
    undefined: bool = False

    def at(self, slot: Slot) -> Self:
        """`values` becomes a claim about the array of them."""
        written, leaf = slot.written, replace(slot.leaf, layout=Layout.DENSE, shape=self.like.values.shape)
        # A written tensor that does not fit is reported by `malformed`.
        fits = (
            isinstance(written, Coo | Csr) and not malformation(written) and written.values.shape[1:] == leaf.shape[1:]
        )
        inner = replace(slot, leaf=leaf, written=self.ordered_values(written) if fits else None)
        claim = super().at(slot)
        vars(claim)["values"] = self.values.at(inner)
        return claim

    @property
    def parts(self) -> tuple[Part, ...]:  # type: ignore
        return self.values.parts

    @property
    def terms(self) -> Terms | None:  # type: ignore
        return self.values.terms

    @property
    def unspecified(self) -> bool:  # type: ignore
        return self.values.unspecified

    @property
    def nbytes(self) -> int:
        """An output in the input's order may share its indices."""
        return self.like.values.nbytes if self.ordered else nbytes_of(self.like)

    def example(self, rng: np.random.Generator) -> Coo | Csr:
        return with_values(self.like, self.values.example(rng))

    def malformed(self, got: Any) -> Finding | None:
        written: Any = self.slot.written
        finding = super().malformed(got) or self._unlike(got, self.like, False)
        return finding or (None if written is None else self._unlike(got, written, True))

    def _unlike(self, got: Coo | Csr, like: Coo | Csr, written: bool) -> Finding | None:
        """A `written` tensor says nothing of index dtype, or of an order that is free."""
        name = self.slot.name

        def fault(sign: Sign, *facts: Any) -> Finding:
            return Finding(Cause.STRUCTURE, (Clue(sign, *facts),), name)

        for part, array in list(arrays_of(got).items())[:-1]:
            if array.dtype != like.index_dtype and not written:
                return fault(Sign.INDEX_DTYPE, name + part, array.dtype, like.index_dtype)
        if same_indices(got, like) and got.values.shape == like.values.shape:
            return None
        if problem := malformation(got):
            return fault(Sign.MALFORMED, name, problem)
        if written and (problem := malformation(like)):
            return fault(Sign.MALFORMED_CASE, name, problem)
        if got.sparse_dims != like.sparse_dims:
            return fault(Sign.SPARSE_DIMS, name, got.sparse_dims, like.sparse_dims)
        if self.free:
            return fault(Sign.UNCOALESCED, name) if self.ordered and not written and not is_coalesced(got) else None
        mine, theirs = positions(got), positions(like)
        if np.array_equal(np.sort(mine), np.sort(theirs)):
            if not self.ordered and (written or self.shuffled or (np.diff(theirs) < 0).any()):
                return None
            return misordered(name, got, like, Sign.REORDERED if self.ordered else Sign.UNSORTED)
        missing, extra = cells_of(theirs[absent_from(theirs, mine)]), cells_of(mine[absent_from(mine, theirs)])
        counted = [Clue(Sign.NNZ, name, got.nnz, len(theirs))] * (got.nnz != len(theirs))
        repeated = [Clue(Sign.REPEATS, name)] * (not (counted or len(missing) or len(extra)))
        return wrong_pattern(name, got, missing, extra, *counted, *repeated)

    def ordered_values(self, got: Any) -> np.ndarray:
        if self.free:
            return at_entries(got, self.like)
        return got.values if self.ordered or got.nnz != self.like.nnz else got.values[_in_order_of(got, self.like)]

    def admits(self, got: Coo | Csr) -> bool:
        return not self.free and self.values.admits(self.ordered_values(got))

    def check(self, got: Coo | Csr, outputs: Outputs) -> Finding | None:
        values = self.ordered_values(got)
        finding = (self._wrong_cells(got, values) if self.free else None) or self.values.check(values, outputs)
        if not (finding and finding.mismatch):
            return finding
        entry, *dense = finding.mismatch.index
        if self.free:
            # The kernel's own entries may be in any order, so the cell is named.
            return finding.moved(place=(*(int(each[entry]) for each in coordinates(self.like)), *dense))
        entry = entry if self.ordered else int(np.arange(got.nnz)[_in_order_of(got, self.like)][entry])
        return finding.moved(".values", index=(entry, *dense))

    def _wrong_cells(self, got: Coo | Csr, values: np.ndarray) -> Finding | None:
        """In a free pattern, an entry is missing only where 0 is wrong."""
        name, written = self.slot.name, self.slot.written
        if isinstance(written, Coo | Csr) and len(unreached := beyond(written, self.like, self.undefined)):
            return wrong_pattern(name, got, unreached, unreached[:0]).noting(Clue(Sign.CASE_FILE))
        if same_indices(got, self.like):
            return None
        cells, extra = positions(self.like), beyond(got, self.like, self.undefined)
        absent = absent_from(cells, positions(got))
        wrong = [part.wrong(values).reshape(len(cells), -1).any(axis=1) for part in self.parts if absent.any()]
        missing = cells[absent & np.any(wrong, axis=0)]
        return wrong_pattern(name, got, missing, extra) if len(missing) or len(extra) else None

    def distances(self, got: Coo | Csr, outputs: Outputs) -> Distances | None:
        return self.values.distances(self.ordered_values(got), outputs)


def _in_order_of(got: Coo | Csr, like: Coo | Csr) -> Any:
    """The index that puts `got`'s entries in the order of `like`, which has the same cells.

    Entries that repeat a cell are paired by their values.
    """
    if same_indices(got, like) and got.values.tobytes() == like.values.tobytes():
        return slice(None)
    order = np.empty(got.nnz, np.int64)
    order[_canonical(like)] = _canonical(got)
    return order


def _canonical(tensor: Coo | Csr) -> np.ndarray:
    values = tensor.values.reshape(tensor.nnz, tensor.values.size // max(tensor.nnz, 1))
    keys = native(values)
    return np.lexsort([*keys.T, positions(tensor)])
