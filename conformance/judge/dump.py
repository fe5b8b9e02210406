"""Judges outputs that were computed elsewhere."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import prod

from ...backends.dtypes import DTYPES, PACKED
from ...backends.errors import InvalidArgument, UsageError
from ...backends.tensors import Layout, Tensor, map_arrays, values_of, with_values
from ..claims.findings import Cause, Clue, Finding, Sign
from ..execute.returned import owner
from ..files.case import Case, Generated, Launch, Listed, Stored
from ..files.casting import cast
from ..inputs.arguments import Arguments, Binder
from ..inputs.sources import conformed, load, slots, to_layout
from ..numerics.allowances import Allowed
from ..numerics.arithmetic import Origin
from ..spec.definition import Definition
from .accuracy import Accuracy, Survey
from .judge import Judge, Observer, unobserved
from .ledger import Ledger
from .piecewise import judge_for
from .records import Verdict
from .trial import Outcome, verdict_of


def judge_dump(
    spec: Definition, case: Case, dumped: Mapping[str, Stored | Listed], dtype: str, allow: Allowed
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
    attrs = signature.defaults | {name: signature.attribute(name, each) for name, each in case.attrs.items()}
    tensors = {
        name: load(source, name, [spec.dtype_of(each, DTYPES[dtype], attrs)])  # type: ignore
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


def judge_launch(spec: Definition, case: Case, launch: Launch, dtype: str, allow: Allowed) -> Outcome:
    """Real inputs cannot be drawn again, so where they do not decide, the launch is a skip."""
    signature = spec.signature
    made = [name for name in signature.output_names if name in map(owner, launch.outputs)]
    wanted = made or case.outputs or signature.output_names
    unsaved = [name for name in case.inputs if case.inputs[name] and name not in launch.inputs]
    # An input that came without memory is made up. Only an output that does not depend on it can then be right.
    lacking = [name for name in unsaved if name in signature.read_by(wanted)]
    real = replace(case, inputs={**case.inputs, **launch.inputs})
    arguments = Binder(spec, real, dtype, seed=0).first()
    if isinstance(arguments.shapes, InvalidArgument):
        return Outcome(Verdict.SKIP, message=f"outside its specification: {arguments.shapes}")
    leaves = {name: leaf for name, leaf in arguments.leaves.items() if name in launch.outputs}
    tensors = {name: load(launch.outputs[name], name, [leaf.dtype]) for name, leaf in leaves.items()}
    private = {each.name for each in signature.outputs if each.private} - set(spec.returned)
    # In another shape than PHI's it has a form of the backend's own, which only the gradient's launch can judge.
    leaves = {n: leaf for n, leaf in leaves.items() if leaf.output not in private or tensors[n].shape == leaf.shape}
    stored = {name: tensors[name] for name in leaves if isinstance(launch.outputs[name], Stored)}
    modified = (Finding(Cause.MEMORY, (Clue(Sign.MODIFIED, name),), name) for name in launch.modified)
    mistyped = list(_mistyped(stored, arguments))
    noted = [*_unmade(spec, arguments, launch), *mistyped, *modified]
    unfit = {each.output for each in mistyped} | {name for name in spec.returned if name not in leaves}
    blind = unfit.intersection(spec.returned, arguments.leaves)
    leaves = {name: leaf for name, leaf in leaves.items() if name not in unfit and not blind}
    try:
        outcome = _assessed(spec, replace(arguments, leaves=leaves), tensors, allow, unobserved, noted)
    except UsageError as error:
        return Outcome(Verdict.FAIL, Finding.of(Cause.STRUCTURE, Sign.TOLD, str(error)))
    if lacking and not noted and outcome.verdict is not Verdict.PASS:
        return Outcome(Verdict.SKIP, message=f"the kernel was given no values of {', '.join(lacking)}")
    if outcome.verdict is Verdict.UNDECIDED and outcome.finding:
        message = f"undecided, since on these inputs the bound of {outcome.finding.output} admits zeros too"
        return Outcome(Verdict.SKIP, message=message)
    return outcome


def _unmade(spec: Definition, arguments: Arguments, launch: Launch) -> Iterator[Finding]:
    """Each output that was asked for and got no memory, or too little. One whose values are unspecified needs none.

    A gradient's outputs and any kernel's first are always needed, whether or not the trace lists them as unmade.
    """
    needed = {*(spec.signature.output_names if spec.gradient else spec.signature.output_names[:1]), *launch.unmade}
    for name, leaf in arguments.leaves.items():
        if name in launch.outputs or not prod(leaf.shape):
            continue
        if name in spec.returned or (name in needed and not Judge(spec, arguments).expected[name].unspecified):
            told = f"{name} was wanted, but the kernel did not allocate it in full"
            yield Finding(Cause.STRUCTURE, (Clue(Sign.TOLD, told),), name)


def _mistyped(tensors: Mapping[str, Tensor], arguments: Arguments) -> Iterator[Finding]:
    """A trace's files keep each tensor's dtype. Values that a user wrote have none."""
    for name, tensor in tensors.items():
        if (got := values_of(tensor).dtype) != (dtype := arguments.leaves[name].dtype):
            yield Finding(Cause.STRUCTURE, (Clue(Sign.DTYPE, name, str(got), str(dtype)),), name)


def _assessed(
    spec: Definition,
    arguments: Arguments,
    tensors: Mapping[str, Tensor],
    allow: Allowed,
    seen: Observer,
    noted: Sequence[Finding] = (),
) -> Outcome:
    """`noted` are faults of the call that these tensors do not show."""
    judge = judge_for(spec, replace(arguments, origin=Origin.ANY), allow)
    got = {}
    for name, leaf in arguments.leaves.items():
        like = judge.structure(name)
        tensor = conformed(name, tensors[name], leaf, like)
        if like is not None:
            # The width of the indices is the file format's choice, not the kernel's.
            values = values_of(tensor)
            tensor = map_arrays(lambda a, v=values, to=like.index_dtype: a if a is v else cast(a, to, "index"), tensor)
        if leaf.dtype in PACKED and tensor.shape != leaf.shape == (*tensor.shape[:-1], tensor.shape[-1] - 1):
            tensor = values_of(tensor)[..., :-1]
        got[name] = with_values(tensor, cast(values_of(tensor), leaf.dtype, name))
    finding, ledger = judge.assess(got, seen) if got else None, Ledger(spec.signature)
    ledger.turn_to(arguments)
    if finding:
        ledger.examine(judge, got, finding)
    for each in noted:
        ledger.note(each)
    finding = next(iter(noted), finding) or judge.undecided
    return Outcome(verdict_of(finding), finding).entered(ledger)


def _made_up(name: str, gradient: Tensor, layout: Layout) -> Generated:
    tensor = to_layout(gradient, layout, name)
    dense_dims = values_of(tensor).ndim - 1 if layout is Layout.COO else 0
    return Generated(tensor.shape, nnz=None if layout is Layout.DENSE else 0, dense_dims=dense_dims)
