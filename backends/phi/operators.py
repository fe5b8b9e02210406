"""Custom operators, each judged against the specification of its name or of the one that it is mapped to."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..device import Device
from ..errors import Unregistered, Unsupported, UsageError, unknown
from ..paddle.refusals import translated
from ..protocol import Backend, Context
from ..prototype import Attr, Input, Kind, Output, Prototype
from .call import Call
from .registry import Registration, Table

# PD_DISPATCH's words, and those of `data<T>()`.
_OTHER_DTYPE = re.compile(r"is not implemented for data type|type of data we are trying to retrieve")
_run = translated(Call.run)


@dataclass(frozen=True)
class Operator:
    """Its `own` prototype has its own names, without @OPTIONAL and @VECTOR."""

    registration: Registration
    own: Prototype

    def call(self, device: Device, ctx: Context, arguments: Mapping[str, Any], wanted: Sequence[str]) -> Call:
        for name in (each.name for each in self.own.inputs if arguments[each.name] is None and not each.optional):
            raise Unsupported(f"{self.own.name} cannot do without {name}")
        inner = Context(dict.fromkeys(self.own.output_names), wanted, ctx.empty, ctx.threads)
        return Call(self.registration, self.own, ctx.kernel_dtype, device, inner, arguments)

    def outputs(self, call: Call) -> dict[str, Any]:
        results = call.results(call.views())
        return dict(zip(self.own.output_names, results if self.own.outputs[1:] else [results], strict=True))


def operators_of(table: Table) -> dict[str, Operator]:
    def bare(name: str) -> str:
        return re.sub("@OPTIONAL|@VECTOR", "", name)

    found = {}
    for name, address, *lists in (line.split("\t") for line in table.operators.splitlines()):
        inputs, outputs, attrs, pairs = (each.split("|")[:-1] for each in lists)
        updated = {output: source for source, output in (bare(each).split("=") for each in pairs)}
        own = Prototype(
            *(
                name,
                "",
                tuple(Input(bare(each), optional="@OPTIONAL" in each, listed="@VECTOR" in each) for each in inputs),
            ),
            dict.fromkeys(attrs, Attr(Kind.SCALAR)),
            tuple(
                Output(bare(o), listed="@VECTOR" in o, optional=False, updates=updated.get(bare(o))) for o in outputs
            ),
            *((), ()),
        )
        found[name] = Operator(Registration(name, int(address, 16), table.site), own)
    return found


def run(ctx: Context, call: Call) -> Call:
    try:
        return _run(call, ctx)
    except (RuntimeError, ValueError) as error:
        if _OTHER_DTYPE.search(str(error)):
            raise Unregistered(f"the operator has no {ctx.kernel_dtype} kernel") from None
        raise


@dataclass
class Mapped:
    """An operator as a specification's kernel. Each table is from the operator's names to the specification's."""

    operator: Operator
    prototype: Prototype
    device: Device
    inputs: dict[str, str]
    outputs: dict[str, str]
    attrs: dict[str, str]
    constants: dict[str, Any] = field(default_factory=dict)
    #: For a gradient.
    forward: "Mapped | None" = None

    def prepare(self, ctx: Context, **arguments: Any) -> dict[str, Call]:
        name, prototype = self.operator.own.name, self.prototype
        for each in prototype.inputs if not self.forward else ():
            if arguments[each.name] is not None and each.name not in self.inputs.values():
                raise Unsupported(f"{name} takes no {each.name}")
        for attr, each in prototype.attrs.items():
            if attr not in self.attrs.values() and not each.inert and _listed(arguments[attr]) != _listed(each.default):
                raise Unsupported(f"{name} takes no {attr}")
        for output in (
            each for each in prototype.output_names if ctx.wants(each) and each not in self.outputs.values()
        ):
            raise Unsupported(f"{name} gives no {output}")
        given = self._translated(arguments)
        if self.forward:
            given |= self._from_forward(ctx, arguments, given)
        return {"call": self._call(ctx, given)}

    def finish(self, call: Call) -> Any:
        made = {self.outputs[name]: each for name, each in self.operator.outputs(call).items() if name in self.outputs}
        results = tuple(map(made.get, self.prototype.output_names))
        return results if results[1:] else results[0]

    def _translated(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        known = {own: arguments[name] for own, name in (self.inputs | self.attrs).items() if name in arguments}
        return dict.fromkeys(self.operator.own.input_names) | self.constants | known

    def _call(self, ctx: Context, given: Mapping[str, Any]) -> Call:
        return self.operator.call(
            self.device, ctx, given, [own for own, name in self.outputs.items() if ctx.wants(name)]
        )

    def _from_forward(self, ctx: Context, arguments: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
        """What the gradient takes and its specification does not give."""
        assert self.forward is not None
        forward, own = self.forward, self.forward.operator.own
        lacking = [name for name in self.operator.own.input_names if name not in self.inputs]
        found: dict[str, Any] = {}
        if saved := [name for name in lacking if name.removesuffix("@GRAD") in own.output_names]:
            known = forward._translated({**forward.prototype.defaults, **arguments})
            call = forward.operator.call(self.device, ctx, known, own.output_names)
            made = forward.operator.outputs(run(ctx, call))
            self.device.synchronize()
            for name in saved:
                like = made[name.removesuffix("@GRAD")]
                found[name] = self.device.upload(np.zeros(like.shape, like.dtype)) if "@" in name else like
        if blank := [name for name in lacking if name in forward.inputs]:
            found |= self._unread(ctx, {**given, **found}, blank)
        return found

    def _unread(self, ctx: Context, given: Mapping[str, Any], names: Sequence[str]) -> dict[str, Any]:
        """Inputs such as the x of relu's gradient, which serve only if the operator takes no more than their shapes."""
        if any(f"{name}@GRAD" not in self.outputs for name in names):
            raise Unsupported(f"{self.operator.own.name} takes {', '.join(names)}, which its specification lacks")
        outputs, results = {name: self.outputs[f"{name}@GRAD"] for name in names}, []
        for fill in (-3, 1):
            filled = {name: np.full(ctx.shape(out), fill).astype(ctx.dtype(out)) for name, out in outputs.items()}
            filled = {name: self.device.upload(each) for name, each in filled.items()}
            made = self.operator.outputs(run(ctx, self._call(ctx, {**given, **filled})))
            self.device.synchronize()
            results.append([self.device.download(each).tobytes() for each in made.values() if each is not None])
        if results[0] != results[1]:
            raise Unsupported(f"{self.operator.own.name} reads {', '.join(names)}, which its specification lacks")
        return filled


def _listed(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value


def _paired(own: Sequence[str], specified: Sequence[str], renames: Mapping[str, str]) -> dict[str, str]:
    """By name, whatever its case and underscores, and then the rest in their order."""
    by_key = {name.lower().replace("_", ""): name for name in specified}
    keys = {name: renames.get(name, name).lower().replace("_", "") for name in own}
    found = {name: by_key[key] for name, key in keys.items() if key in by_key}
    rest = [name for name in own if name not in found and name not in renames]
    return found | dict(zip(rest, (name for name in specified if name not in found.values()), strict=False))


def _mapped(operator: Operator, prototype: Prototype, device: Device, renames: Mapping[str, str]) -> Mapped:
    own, constants = operator.own, {}
    for name in (name for name in own.attrs if name in renames):
        with suppress(ValueError, SyntaxError):
            constants[name] = ast.literal_eval(renames[name])
    inputs, outputs = (
        _paired(own.input_names, prototype.input_names, renames),
        _paired(own.output_names, prototype.output_names, renames),
    )
    attrs = _paired([name for name in own.attrs if name not in constants], list(prototype.attrs), renames)
    return Mapped(operator, prototype, device, inputs, outputs, attrs, constants)


def _gradient(operator: Operator, prototype: Prototype, forward: Mapped) -> Mapped:
    def gradients(tensors: Mapping[str, str], own: Sequence[str], specified: Sequence[str]) -> dict[str, str]:
        named = {
            f"{mine}@GRAD": each
            for mine, name in tensors.items()
            for each in (f"{name}_grad", f"d{name}")
            if each in specified
        }
        return _paired(
            [name for name in own if name.removesuffix("@GRAD") in tensors and "@" in name], specified, named
        )

    own, tensors = operator.own, forward.inputs | forward.outputs
    inputs = {name: tensors[name] for name in own.input_names if tensors.get(name) in prototype.input_names}
    upstream = [name for name in prototype.input_names if re.search("_grad$|^d", name) and name not in tensors.values()]
    inputs |= gradients(forward.outputs, own.input_names, upstream)
    outputs = gradients(forward.inputs, own.output_names, prototype.output_names)
    attrs = {mine: name for mine, name in forward.attrs.items() if name in prototype.attrs}
    constants = {mine: forward.prototype.defaults[name] for mine, name in forward.attrs.items()} | forward.constants
    return Mapped(operator, prototype, forward.device, inputs, outputs, attrs, constants, forward)


def _misfit(each: Mapped) -> str | None:
    own, prototype = each.operator.own, each.prototype
    spare = [one.name for one in own.inputs if one.name not in each.inputs and not (one.optional or each.forward)]
    spare += [name for name in own.attrs if name not in each.attrs and name not in each.constants]
    if spare:
        return f"{prototype.name} has nothing for its {spare[0]}"
    lacking = [one.name for one in prototype.outputs if not one.optional and one.name not in each.outputs.values()]
    lacking += [
        one.name
        for one in prototype.inputs
        if not (one.optional or each.forward) and one.name not in each.inputs.values()
    ]
    if lacking:
        return f"it has no {lacking[0]}"
    return "phi-run cannot judge an operator's list of outputs" if any(one.listed for one in own.outputs) else None


def _signature(prototype: Prototype) -> str:
    sides = (", ".join(names) for names in (prototype.input_names, prototype.attrs, prototype.output_names))
    return "{}({}; {}) -> ({})".format(prototype.name, *sides)


def register(
    backend: Backend, table: Table, prototypes: Mapping[str, Prototype], renames: Mapping[str, str]
) -> list[str]:
    """Gives the operators that have no specification. `renames` are of operators and of their arguments."""
    operators = operators_of(table)
    names = {
        name
        for each in operators.values()
        for name in (each.own.name, *each.own.input_names, *each.own.attrs, *each.own.output_names)
    }
    for name, target in renames.items():
        if name not in names:
            raise UsageError(unknown("operator or argument", name, sorted(names)))
        if name in operators and target not in prototypes:
            raise UsageError(unknown("kernel", target, prototypes))
    judged = set()
    for each in _all_mapped(operators, prototypes, backend.device, renames):
        own, prototype = each.operator.own, each.prototype
        if reason := _misfit(each):
            raise UsageError(
                f"{_signature(own)} does not fit {_signature(prototype)}: {reason}. "
                "After the file and a colon, NAME=name pairs two arguments, and NAME=3 fixes an attribute"
            )
        inplace = {
            each.outputs[o.name]: each.inputs[o.updates]
            for o in own.outputs
            if o.name in each.outputs and o.updates in each.inputs
        }
        backend.kernel(prototype.name, prototype.dtypes, inplace=inplace, prepare=each.prepare, finish=each.finish)(run)
        pairs = ", ".join(f"{mine} as {name}" for mine, name in (each.inputs | each.attrs | each.outputs).items())
        backend.notes.append(f"{own.name} is judged as {prototype.name}, with {pairs}")
        judged.add(own.name)
    return sorted(operators.keys() - judged)


def _all_mapped(
    operators: Mapping[str, Operator], prototypes: Mapping[str, Prototype], device: Device, renames: Mapping[str, str]
) -> Iterator[Mapped]:
    for name, operator in operators.items():
        target = renames.get(name, name)
        if target in prototypes and not (name.endswith("_grad") and name.removesuffix("_grad") in operators):
            yield (forward := _mapped(operator, prototypes[target], device, renames))
            if f"{name}_grad" in operators and f"{target}_grad" in prototypes:
                yield _gradient(operators[f"{name}_grad"], prototypes[f"{target}_grad"], forward)
