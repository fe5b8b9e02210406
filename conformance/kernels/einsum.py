"""Sums of products in Einstein's notation, of one operand or two, and their gradients."""

import re
from math import prod
from typing import Any

import numpy as np

from ..language import *

_EQUATION = re.compile(r"([a-z]*(?:,[a-z]*)?)->([a-z]*)")


def _parsed(inputs: list[Any], equation: str) -> tuple[list[str], str, dict[str, int]]:
    """The labels of each operand, those of the result, and each label's extent."""
    if not (found := _EQUATION.fullmatch(equation)):
        raise InvalidArgument(f"equation is {equation!r}, not one or two operands in a to z, an arrow and a result")
    terms, sizes = found[1].split(","), {}
    if list(map(len, terms)) != [each.ndim for each in inputs]:
        raise InvalidArgument(f"{equation!r} does not fit the shapes {[list(each.shape) for each in inputs]}")
    for term, operand in zip(terms, inputs, strict=True):
        for label, extent in zip(term, operand.shape, strict=True):
            known = sizes.get(label, 1)
            if extent != operand.shape[term.index(label)] or (1 not in (extent, known) and extent != known):
                raise InvalidArgument(f"{label} has the extents {known} and {extent} in {equation!r}")
            sizes[label] = known if extent == 1 else extent
    for label in sorted(set(found[2]) - sizes.keys()):
        raise InvalidArgument(f"{label} is in no operand of {equation!r}")
    return terms, found[2], sizes


def _shapes(inputs: list[Any], equation: str) -> dict[str, Any]:
    _, result, sizes = _parsed(inputs, equation)
    return {
        "out": tuple(sizes[label] for label in result),
        "inner_cache": [each.shape if all(sizes.values()) else (0,) for each in inputs],
        "xshape": [(0,)] * len(inputs),
    }


def _work(inputs: list[Any], equation: str) -> int:
    """A label that only one operand has is repeated in the other."""
    terms, result, sizes = _parsed(inputs, equation)
    summed = prod(extent for label, extent in sizes.items() if label not in result)
    kept = (prod(sizes[label] for label in set(term) & set(result)) for term in terms)
    return max(prod(sizes[label] for label in result), summed * max(kept))


def _grouped(operand: Value, term: str, sizes: dict[str, int], *groups: str) -> Value:
    """With one axis for each group of labels. It is repeated along those that it lacks."""
    labels = "".join(groups)

    def move(array: np.ndarray) -> np.ndarray:
        index = np.indices([sizes[each] for each in labels], sparse=True)
        picks = (index[labels.index(each)] if n != 1 else 0 for each, n in zip(term, array.shape, strict=True))
        full = np.broadcast_to(array[tuple(picks)], [sizes[each] for each in labels])
        return full.reshape([prod(sizes[each] for each in group) for group in groups])

    return operand.moved(move)


def _contracted(operands: list[Value], terms: list[str], kept: str, sizes: dict[str, int]) -> Value:
    """Summed over every label that is not kept, with an axis for each that is."""
    summed = "".join(each for each in dict.fromkeys("".join(terms)) if each not in kept)
    if len(operands) == 1:
        return _grouped(operands[0], terms[0], sizes, *kept, summed).sum(-1)
    rows, cols = (
        "".join(each for each in kept if each in own and each not in other) for own, other in (terms, terms[::-1])
    )
    batch = "".join(each for each in kept if each not in rows + cols)
    left = _grouped(operands[0], terms[0], sizes, batch, rows, summed)
    right = _grouped(operands[1], terms[1], sizes, batch, summed, cols)
    order = batch + rows + cols
    total = matrix_product(left, right).reshape(tuple(sizes[each] for each in order))
    repeated = left.size + right.size > operands[0].size + operands[1].size
    if repeated and not np.isfinite(total.numbers).all():
        # A kernel may sum one operand first, and a·∞ + b·∞ need not be (a + b)·∞.
        total = about(total.numbers, total.radius, total.wild | ~np.isfinite(total.numbers))
    return total if order == kept else total.transpose([*map(order.index, kept)])


def _on_diagonals(total: Value, term: str, shape: Shape) -> Value:
    """With zeros wherever the axes of a repeated label differ in their index."""
    if len(set(term)) == len(term):
        return total.reshape(shape)
    index = np.indices(shape, sparse=True)
    holds = np.all(np.broadcast_arrays(*(index[at] == index[term.index(each)] for at, each in enumerate(term))), 0)
    first = tuple(extent if term.index(term[at]) == at else 1 for at, extent in enumerate(shape))
    return where(holds, total.reshape(first).broadcast_to(shape), zeros(()))


def _form(equation: str, role: Role, *shapes: str) -> Form:
    """Each label is a symbol, unless `shapes` say otherwise."""
    texts = shapes or map(" ".join, equation.partition("->")[0].split(","))
    return Form({f"inputs[{at}]": text for at, text in enumerate(texts)}, {"equation": equation}, role)


_USUAL = ["ij,kj->ik", "bhqd,bhkd->bhqk", "bqhd,bkhd->bhqk", "i,j->ij", "ij,ij->i", "se,sm->esm", "ijk->ki"]
_RARE = [
    *("->", "i->", "ij->ji", "ij->ij", "ii->", "ii->i", "iji->j", "iij->ji", "iii->i", "i->ii", "ij->jij"),
    *(",->", ",i->i", "ij,->j", "i,i->", "i,i->i", "ij,j->i", "i,j->", "ij,kl->ik", "ij,jk->", "ij,jk->ki"),
    *("ii,ij->j", "ij,jj->ij", "ij,jk->iki", "abc,cba->", "abcd,dbe->eac", "abcde,fcga->gbf", "za,ay->yz"),
]
_BROADCAST = [("bij,bjk->bik", "1 i j", "b j k"), ("ij,jk->ik", "i 1", "j k"), ("ij,ij->ij", "i 1", "1 j")]
_EINSUM = Family(
    _shapes,
    *(_form(each, Role.MAIN) for each in ("ij,jk->ik", "bij,bjk->bik")),
    *(_form(each, Role.VARIANT) for each in _USUAL),
    *(_form(each, Role.CORNER) for each in _RARE),
    *(_form(equation, Role.CORNER, *shapes) for equation, *shapes in _BROADCAST),
    work=_work,
)


def _result(inputs: list[Value], equation: str) -> Value:
    terms, result, sizes = _parsed(inputs, equation)
    total = _contracted(inputs, terms, "".join(dict.fromkeys(result)), sizes)
    return _on_diagonals(total, result, tuple(sizes[label] for label in result))


@kernel(_EINSUM, REAL + COMPLEX, "out inner_cache[] xshape[]", polynomial=True, inner_cache=PRIVATE, xshape=PRIVATE)
def einsum(inputs: list[Value], equation: str) -> tuple[Any, ...]:
    """The product of one or two operands, summed over the labels that the result lacks, as in "ij,jk->ik".

    A label that an operand repeats takes its diagonal, and one that the result repeats puts it on a diagonal of zeros.
    An extent of 1 broadcasts. Paddle's API expands `...` and splits longer products, so the kernel refuses them.
    inner_cache and xshape hold whatever the backend's own einsum_grad needs.
    """
    nothing = [zeros((0,)) for _ in inputs]
    return _result(inputs, equation), inputs if all(each.size for each in inputs) else nothing, nothing


@gradient(einsum, "x_grad[]", names={"x": "inputs"})
def einsum_grad(x: list[Value], inner_cache: list[Value], out_grad: Value, equation: str) -> list[Value]:
    """For each operand, the einsum of out_grad and the conjugate of the other, in that operand's labels and shape."""
    terms, result, sizes = _parsed(x, equation)

    def by(at: int) -> Value:
        others, own = [other for other in range(len(x)) if other != at], dict(zip(terms[at], x[at].shape, strict=True))
        kept = "".join(label for label in own if own[label] == sizes[label])
        operands = [out_grad, *(x[other].conj() for other in others)]
        total = _contracted(operands, [result, *(terms[other] for other in others)], kept, sizes)
        return _on_diagonals(total, terms[at], x[at].shape)

    return list(map(by, range(len(x))))


@kernel(_EINSUM, REAL + COMPLEX, polynomial=True)
def einsum_infer(inputs: list[Value], equation: str) -> Value:
    """einsum, with nothing saved for a gradient."""
    return _result(inputs, equation)
