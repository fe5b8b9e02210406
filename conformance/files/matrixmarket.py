"""Matrix Market files of every format, field and symmetry.

`scipy.io.mmread` is not used: it reads 1.5D+02 as 1.5, and 1,5 or an integer 1e3 as 1, without a word.
"""

import gzip
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

import numpy as np

from ...backends.errors import UsageError
from ...backends.tensors import Coo
from ..numerics.limits import MATRIX_FILE_BYTES, check_tensor_bytes, size_text

_VALUE_COLUMNS = {"real": 1, "double": 1, "integer": 1, "unsigned-integer": 1, "complex": 2, "pattern": 0}
_MIRRORS = {"general": None, "symmetric": np.positive, "skew-symmetric": np.negative, "hermitian": np.conjugate}
_BANNER = re.compile(rf"%+ ?matrixmarket matrix (coordinate|array) ({'|'.join(_VALUE_COLUMNS)}) ({'|'.join(_MIRRORS)})")
_LONGEST_LINE = 1 << 20


class BadLine(UsageError):
    def __init__(self, cause: str, line: int) -> None:
        super().__init__(cause)
        self.line = line


def read_matrix(path: Path) -> Coo | np.ndarray:
    """A coordinate file as row-major COO with its symmetry expanded, or an array file as a dense matrix."""
    return _Reader(path).matrix()


class _Reader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._line, self._text = 0, ""
        if path.stat().st_size > MATRIX_FILE_BYTES:
            self._too_large()

    def _refuse(self, cause: str) -> NoReturn:
        raise BadLine(cause, max(self._line, 1)) from None

    def _too_large(self) -> NoReturn:
        self._refuse(f"the file is too large; the limit is {size_text(MATRIX_FILE_BYTES)}")

    def _lines(self) -> Iterator[str]:
        """The banner, then each line that is not blank or a comment."""
        opener = gzip.open if self._path.suffix.lower() == ".gz" else open
        self._line, size, started = 0, 0, False
        with opener(self._path, "rt", encoding="utf-8-sig", errors="replace") as file:
            for self._line, text in enumerate(iter(lambda: file.readline(_LONGEST_LINE), ""), 1):
                size += len(text)
                if size > MATRIX_FILE_BYTES:
                    self._too_large()
                if len(text) == _LONGEST_LINE:
                    self._refuse(f"the line is too long; the limit is {size_text(_LONGEST_LINE)}")
                self._text = text = text.strip()
                if text and not (started and text[0] == "%"):
                    yield text.lower().replace("d", "e") if started else text.lower()
                    started = True

    def matrix(self) -> Coo | np.ndarray:
        lines = self._lines()
        banner = _BANNER.fullmatch(" ".join(next(lines, "").split()))
        if not banner:
            self._refuse(
                "the first line must be a banner in UTF-8, such as `%%MatrixMarket matrix coordinate real general`, "
                f"not {self._text[:60]!r}"
            )
        form, field, symmetry = banner.groups()
        sparse, mirror = form == "coordinate", _MIRRORS[symmetry]
        sizes = next(lines, "").partition("%")[0].split()
        if len(sizes) != 2 + sparse or not all(size.isdecimal() and len(size) < 19 for size in sizes):
            self._refuse(f"the size line must be `rows columns{' entries' * sparse}`, not {self._text[:60]!r}")
        rows, cols = shape = int(sizes[0]), int(sizes[1])
        if mirror and rows != cols:
            self._refuse(f"a {symmetry} matrix must be square, not {rows}x{cols}")
        if field == "pattern" and not sparse:
            self._refuse("an array cannot be a pattern")
        skew = mirror is np.negative
        count = int(sizes[2]) if sparse else rows * (rows + 1 - 2 * skew) // 2 if mirror else rows * cols
        try:
            check_tensor_bytes((count, 2) if sparse else shape, 16)
        except UsageError as error:
            self._refuse(str(error))
        table = self._table(lines, sparse, field, count)
        if field == "complex":
            values = np.ascontiguousarray(table["value"]).view(np.complex128)[:, 0]
        else:
            values = np.ones(count) if field == "pattern" else table["value"][:, 0]
        if sparse:
            at = table["index"].T - 1
        else:
            at = np.array(np.triu_indices(rows, skew) if mirror else np.divmod(np.arange(count), max(rows, 1)))[::-1]
        self._check_entries(at, shape, symmetry, values)
        if mirror:
            off = at[0] != at[1]
            at, values = np.hstack([at, at[::-1, off]]), np.concatenate([values, mirror(values[off])])
        if sparse:
            order = np.lexsort(at[::-1])
            return Coo(np.ascontiguousarray(at[:, order]), values[order], shape)
        dense = np.zeros(shape, values.dtype)
        dense[tuple(at)] = values
        return dense

    def _table(self, lines: Iterator[str], sparse: bool, field: str, count: int) -> np.ndarray:
        width = _VALUE_COLUMNS[field]
        kind = np.int64 if "integer" in field else np.float64
        columns = [("index", np.int64, (2,))] * sparse + [("value", kind, (width,))] * bool(width)
        try:
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                warnings.simplefilter("error", DeprecationWarning)
                table = np.loadtxt(lines, np.dtype(columns), comments="%", ndmin=1, max_rows=count + 1)
        except UsageError:
            raise
        except (ValueError, DeprecationWarning):
            value = {0: "", 1: "an integer in plain digits" if kind is np.int64 else "a number", 2: "two numbers"}[
                width
            ]
            needs = " and ".join(filter(None, ["a row, a column" * sparse, value]))
            comma = "; write decimals with a point, and separate with spaces" if "," in self._text else ""
            self._refuse(f"each line of this {field} file must hold {needs}, not {self._text[:60]!r}{comma}")
        if len(table) != count:
            self._refuse(
                f"the size line promises {count} entries, but there are {'more' if len(table) > count else len(table)}"
            )
        return table

    def _check_entries(self, at: np.ndarray, shape: tuple[int, int], symmetry: str, values: np.ndarray) -> None:
        outside = (at < 0).any(axis=0) | (at[0] >= shape[0]) | (at[1] >= shape[1])
        self._refuse_entry(outside, f"lies outside {shape[0]}x{shape[1]}; rows and columns count from 1")
        if symmetry != "general" and (at[0] > at[1]).any():
            self._refuse_entry(at[0] < at[1], f"is above the diagonal, but a {symmetry} file stores one triangle")
        if symmetry == "skew-symmetric":
            self._refuse_entry((at[0] == at[1]) & (values != 0), "is on the diagonal of a skew-symmetric matrix")
        if np.isinf(values).any():
            spelled = np.array(["inf" in text for text in self._lines()][2:])
            self._refuse_entry(np.isinf(values) & ~spelled, "overflows float64")

    def _refuse_entry(self, wrong: np.ndarray, cause: str) -> None:
        if wrong.any():
            for _ in zip(range(int(np.argmax(wrong)) + 3), self._lines(), strict=False):
                pass
            self._refuse(f"the entry {self._text[:60]!r} {cause}")
