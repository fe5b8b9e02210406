"""What a wrong kernel may have computed instead: the reference with one thing changed."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...backends.dtypes import Format, format_of, is_floating
from ...backends.errors import InvalidArgument
from ...backends.tensors import map_arrays
from ..claims.findings import Clue, Sign
from ..inputs.arguments import Arguments
from ..inputs.modes import choices
from ..numerics.arithmetic import Arithmetic
from ..spec.definition import Definition
from ..spec.signature import Signature


def counterfactuals(
    spec: Definition, arguments: Arguments, rules: Arithmetic
) -> Iterator[tuple[Clue, Arguments, str | None]]:
    """Each with the arguments and the mistake to judge by. `rules` have run the reference."""
    yield from ((Clue(Sign.MISTAKE, words), arguments, words) for words in list(rules.mistakes))
    made = {} if isinstance(arguments.shapes, InvalidArgument) else arguments.shapes
    for clue, change in _changes(spec.signature, arguments):
        changed = {**arguments.values, **change}
        with suppress(InvalidArgument):
            dtypes = {each.name: spec.dtype_of(each, arguments.dtype, changed) for each in spec.signature.outputs}
            # It may make fewer outputs, as an optimizer without master weights does.
            shapes = spec.validate(changed)
            if all(made.get(key) == shapes[key] for key in shapes) and dtypes == arguments.dtypes:
                leaves = {key: leaf for key, leaf in arguments.leaves.items() if leaf.output in shapes}
                yield clue, replace(arguments, values=changed, shapes=shapes, leaves=leaves), None


def _changes(signature: Signature, arguments: Arguments) -> Iterator[tuple[Clue, Mapping[str, Any]]]:
    values, probed = arguments.values, choices(signature)
    for name, attr in signature.attrs.items():
        # A term that was left out looks the same as a tiny one, so 0 comes first.
        settings = [0.0] * isinstance(attr.default, float) + [attr.default] * (not attr.required)
        for each in dict.fromkeys([*settings, *probed.get(name, ())]) if not attr.inert else ():
            if (setting := signature.attribute(name, each)) != values[name]:
                yield Clue(Sign.OTHER_ATTR, name, each), {name: setting}
    for each in signature.inputs:
        if each.optional and values[each.name] is not None:
            yield Clue(Sign.DROPPED_INPUT, each.name), {each.name: None}
    for narrow in map(format_of, ("float32", "float16", "bfloat16")):
        if narrow.bits < format_of(arguments.dtype).bits > 11 and is_floating(arguments.dtype):
            rounded = {name: map_arrays(partial(_through, narrow), values[name]) for name in signature.input_names}
            yield Clue(Sign.ROUNDED_INPUTS, narrow.name), rounded


def _through(narrow: Format, array: np.ndarray) -> np.ndarray:
    if not is_floating(array.dtype):
        return array
    parts = np.array(array, order="C").reshape(-1).view(np.real(array).dtype)
    # What would become 0 stays, since flushing explains that better.
    rounded = narrow.rounded(parts).astype(parts.dtype)
    return np.where(rounded == 0, parts, rounded).view(array.dtype).reshape(array.shape)
