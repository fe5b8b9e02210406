"""What `bench` times, and how much work each call is."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import pow, prod
from typing import Any

from ...backends.dtypes import is_floating
from ...backends.tensors import Coo, Csr, Layout, nbytes_of
from ..files.case import Case
from ..inputs.instances import instance
from ..judge.judge import Judge
from ..judge.piecewise import PiecewiseJudge
from ..numerics.arithmetic import Origin
from ..spec.forms import Role
from ..spec.signature import Signature

SWEEP = "sweep"
# Elements of the largest tensor: from a call that is all overhead to one that is past every cache.
_SWEEP_ELEMENTS = tuple(1 << bits for bits in range(6, 25, 3))
_USUAL_ELEMENTS = 1 << 21


def _scaled(signature: Signature, elements: int, label: str) -> Case:
    form = next(form for form in signature.forms if form.role is Role.MAIN)
    degree = max(
        sum(factor.isidentifier() for extent in form.extents(name) for factor in extent) for name in form.shapes
    )
    if signature.chosen:
        # Such a form has large extents of its own, as a head's size is.
        elements //= max(prod(each.shape) for each in form.outlines(dict.fromkeys(form.symbols, 1)).values())
    extent = round(pow(max(elements, 1), 1 / max(degree, 1)))
    # Beside dense tensors, each entry meets a whole row of them.
    mixed = any(each.layout is Layout.DENSE for each in signature.inputs)
    case = instance(
        signature, form, dict.fromkeys(form.symbols, extent), label, nnz=4 * extent if mixed else elements // 8
    )
    return replace(case, generated=False)


def usual_workload(signature: Signature) -> Case:
    """For a kernel that has no shipped workload."""
    return _scaled(signature, _USUAL_ELEMENTS, "usual")


def sweep(signature: Signature) -> Iterator[Case]:
    return (_scaled(signature, elements, SWEEP) for elements in _SWEEP_ELEMENTS)


def shapes_of(values: Mapping[str, Any], names: Sequence[str]) -> dict[str, Any]:
    """Each input's shape, with the count and width of a sparse one's entries."""
    shapes: dict[str, Any] = {}
    for name in names:
        tensor = values[name]
        if isinstance(tensor, list):
            shapes[name] = [list(each.shape) for each in tensor]
        else:
            shapes[name] = None if tensor is None else list(tensor.shape)
        if isinstance(tensor, Coo | Csr):
            shapes |= {f"{name}.nnz": tensor.nnz, f"{name}.index_dtype": tensor.index_dtype.name}
    return shapes


def cost(judge: Judge, signature: Signature) -> tuple[int, int]:
    """The bytes that must move, each input read and each output written once, and the operations."""
    arguments = judge.arguments
    nbytes = sum(nbytes_of(arguments.values[name]) for name in signature.read_by(arguments.wanted))
    operations = 0
    for name, leaf in arguments.leaves.items():
        claim = None if isinstance(judge, PiecewiseJudge) else judge.expected[name]
        nbytes += claim.nbytes if claim else prod(leaf.shape) * leaf.dtype.itemsize
        operations += claim.terms.operations if claim and claim.terms else 0
    if own := _own_cost(judge):
        return own[0] or nbytes, own[1]
    return nbytes, operations * (2 if arguments.dtype.kind == "c" else 1)


def _own_cost(judge: Judge) -> tuple[int | None, int] | None:
    lineage = judge.spec.lineage
    return lineage.family.cost and lineage.ask(
        lineage.family.cost, judge.arguments.values, backward=bool(judge.spec.gradient)
    )


def least_read(judge: Judge, written: int, flops: int) -> int:
    """The bytes that even the thriftiest kernel reads, if it has `written` any.

    `cost` counts whole tensors, of which a gather, a slice or an early exit reads little. Only arithmetic on random
    values is sure to read them.
    """
    arguments = judge.arguments
    if not (written and arguments.origin is Origin.INDEPENDENT and is_floating(arguments.dtype)):
        return 0
    inputs = sum(nbytes_of(arguments.values[name]) for name in judge.spec.signature.read_by(arguments.wanted))
    if own := _own_cost(judge):
        # Half, since it counts what is written too.
        return min(inputs, own[0] or inputs) // 2
    return min(inputs, flops * arguments.dtype.itemsize // 2)
