"""Sums of products in Einstein's notation, of one operand or two, and their gradients."""

import numpy as np

from .orders import Array, conj, unbroadcast


def _once(labels: str) -> str:
    return "".join(dict.fromkeys(labels))


def _on_diagonals(values: Array, labels: str) -> Array:
    result = np.zeros([values.shape[_once(labels).index(each)] for each in labels], values.dtype)
    (np.einsum(f"{labels}->{_once(labels)}", result) if labels else result)[...] = values
    return result


def einsum_infer(inputs: list[Array], equation: str) -> Array:
    terms, result = equation.split("->")
    return _on_diagonals(np.einsum(f"{terms}->{_once(result)}", *inputs), result)


def einsum(inputs: list[Array], equation: str) -> tuple[Array, list[Array], list[Array]]:
    nothing = [np.empty(0) for _ in inputs]
    return einsum_infer(inputs, equation), inputs if all(each.size for each in inputs) else nothing, nothing


def einsum_grad(x: list[Array], inner_cache: list[Array], out_grad: Array, equation: str) -> list[Array]:
    *terms, result = equation.replace("->", ",").split(",")
    gradients = []
    for at, term in enumerate(terms):
        others, labels = terms[:at] + terms[at + 1 :], _once(term)
        own, known = np.einsum(f"{term}->{labels}", x[at]), "".join([result, *others])
        shared = "".join(each for each in labels if each in known)
        total = np.einsum(f"{','.join([result, *others])}->{shared}", out_grad, *map(conj, x[:at] + x[at + 1 :]))
        total = np.expand_dims(total, tuple(place for place, each in enumerate(labels) if each not in known))
        total = np.broadcast_to(total, np.broadcast_shapes(total.shape, own.shape))
        gradients.append(_on_diagonals(unbroadcast(total, own), term))
    return gradients
