"""What a wrong kernel may have computed instead: the reference with one thing changed."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ...backends.errors import InvalidArgument
from ..claims.findings import Clue, Sign
from ..inputs.arguments import Arguments
from ..inputs.modes import choices
from ..numerics.arithmetic import Allowance, Arithmetic
from ..spec.definition import Definition


def counterfactuals(
    spec: Definition, arguments: Arguments, rules: Arithmetic
) -> Iterator[tuple[Clue, Arguments, frozenset[Allowance], str | None]]:
    """Each with the arguments, the allowances and the mistake to judge by. `rules` have run the reference."""
    signature, values = spec.signature, arguments.values
    made = {} if isinstance(arguments.shapes, InvalidArgument) else arguments.shapes
    if not spec.polynomial and arguments.dtype == "float32" and not rules.flushes:
        yield Clue(Sign.FLUSHED), arguments, rules.allow | {Allowance.FLUSH_SUBNORMALS}, None
    yield from ((Clue(Sign.MISTAKE, words), arguments, rules.allow, words) for words in list(rules.mistakes))
    settings = {
        name: (attr.default,) for name, attr in signature.attrs.items() if not (attr.required or attr.inert)
    } | choices(signature)
    changes = [(Clue(Sign.OTHER_ATTR, name, each), name, each) for name in settings for each in settings[name]]
    changes = [(clue, name, each) for clue, name, each in changes if signature.attribute(name, each) != values[name]]
    optional = (each.name for each in signature.inputs if each.optional and values[each.name] is not None)
    for clue, name, value in (*changes, *((Clue(Sign.DROPPED_INPUT, name), name, None) for name in optional)):
        changed = {**values, name: signature.attribute(name, value) if name in signature.attrs else None}
        with suppress(InvalidArgument):
            dtypes = {each.name: spec.dtype_of(each, arguments.dtype, changed) for each in signature.outputs}
            # It may make fewer outputs, as an optimizer without master weights does.
            shapes = spec.validate(changed)
            if all(made.get(key) == shapes[key] for key in shapes) and dtypes == arguments.dtypes:
                leaves = {key: leaf for key, leaf in arguments.leaves.items() if leaf.output in shapes}
                yield clue, replace(arguments, values=changed, shapes=shapes, leaves=leaves), rules.allow, None
    if not spec.polynomial and arguments.dtype == "float32" and not rules.fast:
        yield Clue(Sign.FAST_MATH), arguments, rules.allow | {Allowance.FAST_MATH}, None
