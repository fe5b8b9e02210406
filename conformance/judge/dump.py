"""Judges outputs that were computed elsewhere."""

from collections.abc import Mapping
from dataclasses import replace

from ...backends.dtypes import DTYPES
from ...backends.errors import InvalidArgument, UsageError
from ...backends.tensors import Layout, Tensor, map_arrays, values_of, with_values
from ..execute.findings import Cause, Finding, Sign
from ..execute.returned import owner
from ..files.case import Case, Generated, Launch, Listed, Stored
from ..files.casting import cast
from ..inputs.arguments import Arguments, Binder
from ..inputs.sources import load, slots, to_layout
from ..spec.definition import Definition
from ..spec.precision import Allowance, Origin
from .accuracy import Accuracy, Survey
from .judge import Observer
from .ledger import Ledger
from .piecewise import judge_for
from .records import Verdict
from .structure import conformed
from .trial import Outcome, verdict_of


def judge_dump(
    spec: Definition, case: Case, dumped: Mapping[str, Stored | Listed], dtype: str, allow: frozenset[Allowance]
) -> tuple[Outcome, list[Accuracy]]:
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
    tensors = {
        name: load(source, name, [DTYPES[dtype]])  # type: ignore
        for each in outputs.values()
        for name, source in slots(each, dumped[each.name])
    }
    for output in (each for each in outputs.values() if each.like and each.like not in inputs):
        made = [_made_up(name, tensor, output.layout) for name, tensor in tensors.items() if owner(name) == output.name]
        inputs[output.like or ""] = Listed(tuple(made)) if output.listed else made[0]
    arguments = Binder(spec, replace(case, inputs=inputs, outputs=wanted), dtype, seed=0).first()
    if isinstance(arguments.shapes, InvalidArgument):
        raise UsageError(f"invalid arguments: {arguments.shapes}")
    for name in (name for name in spec.returned if name in arguments.shapes and name not in wanted):
        raise UsageError(f"{signature.name} is judged by its own {name}; give it with --output {name}=FILE")
    if tensors.keys() != arguments.leaves.keys():
        raise UsageError(f"the dump has {', '.join(tensors)}, but these arguments make {', '.join(arguments.leaves)}")
    survey = Survey()
    return _assessed(spec, arguments, tensors, allow, survey.add), list(survey.found.values())


def judge_launch(spec: Definition, case: Case, launch: Launch, dtype: str, allow: frozenset[Allowance]) -> Outcome:
    """Real inputs cannot be drawn again, so where they do not decide, the launch is a skip."""
    signature = spec.signature
    wanted = [name for name in signature.output_names if name in map(owner, launch.outputs)]
    unsaved = [name for name in case.inputs if case.inputs[name] and name not in launch.inputs]
    if lacking := [name for name in unsaved if name in signature.read_by(wanted)] if wanted else ["its outputs"]:
        return Outcome(Verdict.SKIP, message=f"the trace has no values of {', '.join(lacking)}")
    real = replace(case, inputs={**case.inputs, **launch.inputs}, outputs=tuple(wanted))
    arguments = Binder(spec, real, dtype, seed=0).first()
    if isinstance(arguments.shapes, InvalidArgument):
        return Outcome(Verdict.SKIP, message=f"its arguments are invalid: {arguments.shapes}")
    if lacking := [name for name in spec.returned if name in arguments.shapes and name not in wanted]:
        return Outcome(Verdict.SKIP, message=f"the trace has no values of {', '.join(lacking)}")
    leaves = {name: leaf for name, leaf in arguments.leaves.items() if name in launch.outputs}
    tensors = {name: load(launch.outputs[name], name, [DTYPES[dtype]]) for name in leaves}
    try:
        outcome = _assessed(spec, replace(arguments, leaves=leaves), tensors, allow, lambda *_: None)
    except UsageError as error:
        return Outcome(Verdict.FAIL, Finding.of(Cause.STRUCTURE, Sign.TOLD, str(error)))
    if outcome.verdict is Verdict.UNDECIDED:
        return Outcome(Verdict.SKIP, message="on these inputs the bound admits zeros too")
    return outcome


def _assessed(
    spec: Definition, arguments: Arguments, tensors: Mapping[str, Tensor], allow: frozenset[Allowance], seen: Observer
) -> Outcome:
    judge = judge_for(spec, replace(arguments, origin=Origin.ANY), allow)
    got = {}
    for name, leaf in arguments.leaves.items():
        like = judge.structure(name)
        tensor = conformed(name, tensors[name], leaf, like)
        if like is not None:
            # The width of the indices is the file format's choice, not the kernel's.
            values = values_of(tensor)
            tensor = map_arrays(lambda a, v=values, to=like.index_dtype: a if a is v else cast(a, to, "index"), tensor)
        got[name] = with_values(tensor, cast(values_of(tensor), leaf.dtype, name))
    finding, ledger = judge.assess(got, seen), Ledger(spec.signature)
    ledger.turn_to(arguments)
    if finding:
        ledger.examine(judge, got, finding)
    finding = finding or judge.undecided
    return Outcome(verdict_of(finding), finding, faults=ledger.faults(finding))


def _made_up(name: str, gradient: Tensor, layout: Layout) -> Generated:
    tensor = to_layout(gradient, layout, name)
    dense_dims = values_of(tensor).ndim - 1 if layout is Layout.COO else 0
    return Generated(tensor.shape, nnz=None if layout is Layout.DENSE else 0, dense_dims=dense_dims)
