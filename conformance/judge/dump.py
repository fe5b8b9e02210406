"""Judges outputs that were computed elsewhere."""

from collections.abc import Mapping
from dataclasses import replace

from ...backends.dtypes import DTYPES
from ...backends.errors import InvalidArgument, UsageError
from ...backends.tensors import Layout, map_arrays, values_of, with_values
from ..execute.findings import Finding
from ..files.case import Case, Generated, Stored
from ..files.casting import cast
from ..inputs.arguments import Binder, load
from ..spec.definition import Spec
from ..spec.precision import Allowance, Origin
from .accuracy import Accuracy, accuracy, measure
from .judge import Judge


def judge_dump(
    spec: Spec, case: Case, dumped: Mapping[str, Stored], dtype: str, allow: frozenset[Allowance]
) -> tuple[Finding | None, list[Accuracy]]:
    """Only an input whose values cannot matter is ever made up, in the shape that its dumped gradient has."""
    signature = spec.signature
    wanted = signature.wanted(list(dumped))
    outputs = {each.name: each for each in signature.outputs if each.name in wanted}
    inputs = dict(case.inputs)
    for each in signature.inputs:
        missing = isinstance(inputs.get(each.name, None if each.optional else Generated()), Generated)
        if needing := [name for name in wanted if missing and each.name in signature.read_by([name])]:
            raise UsageError(
                f"{needing[0]} depends on the values of {each.name}; give them with --input {each.name}=FILE"
            )
    for name, attr in signature.attrs.items():
        if attr.required and name not in case.attrs:
            raise UsageError(f"{signature.name} needs --attr {name}=...")
    for name, output in outputs.items():
        if output.like and output.like not in inputs:
            tensor = load(dumped[name], name, [DTYPES[dtype]], output.layout)
            dense_dims = tensor.values.ndim - 1 if output.layout is Layout.COO else 0  # type: ignore
            inputs[output.like] = Generated(
                tensor.shape, nnz=None if output.layout is Layout.DENSE else 0, dense_dims=dense_dims
            )
    arguments = Binder(spec, replace(case, inputs=inputs, outputs=wanted), dtype, seed=0).first()
    if isinstance(arguments.shapes, InvalidArgument):
        raise UsageError(f"invalid arguments: {arguments.shapes}")
    judge = Judge(spec, replace(arguments, origin=Origin.ANY), allow)
    got = {}
    for name, output in outputs.items():
        like = judge.structure(name)
        tensor = load(dumped[name], name, [arguments.dtype], output.layout, like)
        if like is not None:
            # The width of the indices is the file format's choice, not the kernel's.
            values = values_of(tensor)
            tensor = map_arrays(lambda a, v=values, to=like.index_dtype: a if a is v else cast(a, to, "index"), tensor)
        got[name] = with_values(tensor, cast(values_of(tensor), arguments.dtype, name))
    return judge.assess(got), [accuracy(name, *found) for name, found in measure(judge, got).items()]
