"""Rows of a table by their ids, and the gradient."""

from typing import Any

import numpy as np

from ..language import *


def _shape(inputx: Any, weight: Any) -> Shape:
    if weight.ndim != 2:
        raise InvalidArgument(f"weight must be [rows, width], not {list(weight.shape)}")
    return (*inputx.shape, weight.shape[1])


_ROLES = {"n": Role.MAIN, "a b": Role.VARIANT, "": Role.CORNER, "a b 1": Role.CORNER}
_LOOKUP = Family(
    _shape,
    *(Form({"inputx": ids, "weight": "v d"}, role=role) for ids, role in _ROLES.items()),
    Form({"inputx": "n", "weight": "2*p d", "padding_idx": "p"}, role=Role.CORNER),
)
_IDS, _FLOATING = Index("weight", special="padding_idx", unset=-1), REAL + HALF + COMPLEX


@kernel(_LOOKUP, (*_FLOATING, "int8"), polynomial=True, inputx=_IDS, padding_idx=tries(0, 2))
def embedding(inputx: Value, weight: Value, padding_idx: int = -1) -> Value:
    """The row of weight for each id, or zeros for `padding_idx`. An id outside the table is invalid."""
    padding = inputx.array == padding_idx
    if not padding.any():
        return weight[inputx.array]
    rows = weight.moved(lambda table: np.pad(table, [(0, 1), (0, 0)]))[np.where(padding, -1, inputx.array)]
    return where(padding[..., None], 0, rows)


@gradient(embedding, "weight_grad", dtypes=_FLOATING, names={"input": "inputx"}, weight=UNREAD)
def embedding_grad(input: Value, weight: Value, out_grad: Value, padding_idx: int) -> Value:
    """Each row of out_grad is added to the row of its id, unless that is `padding_idx`. Repeated ids add up."""
    ids = input.array.ravel()
    kept = np.flatnonzero(ids != padding_idx)
    return out_grad.reshape((ids.size, weight.shape[1])).rows(kept).added_at(ids[kept], weight.shape[0])
