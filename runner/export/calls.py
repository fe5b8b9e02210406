"""One call of a case, as its files and its line of the manifest."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import to_builtins
from msgspec.structs import replace

from ...backends.dtypes import NAMES
from ...backends.errors import InvalidArgument, UsageError
from ...backends.tensors import Coo, Shape, arrays_of, values_of, with_values
from ...cases import SHIPPED
from ...conformance.claims.claim import AtMost, Leaf
from ...conformance.execute.returned import asked_for
from ...conformance.files.case import Case
from ...conformance.files.casting import cast
from ...conformance.files.flat import bytes_of, digest_of, parts_of, size_of
from ...conformance.files.manifest import INPUT, OPEN, OUTPUT, REFERENCE, Call, Entry, Role, Terms, attribute_text
from ...conformance.inputs.arguments import Arguments
from ...conformance.inputs.sources import load, slots
from ...conformance.judge.judge import Judge, unlisted
from ...conformance.judge.offline import Planned
from ...conformance.numerics.allowances import Allowed
from ...conformance.spec.definition import Definition, leaves_of

_NAME_DIGITS = 16


def write_call(root: Path, spec: Definition, case: Case, planned: Planned, number: int, allow: Allowed) -> Call:
    """Its files are named by a digest of its arguments, so that outputs for other arguments are never taken for its."""
    signature, arguments = spec.signature, planned.arguments
    dtype, values = NAMES[arguments.dtype], arguments.values
    source = "" if case.file is None or case.file.is_relative_to(SHIPPED) else str(case.file)
    attrs = {name: attribute_text(values[name]) for name in signature.attrs}
    inputs = _encoded({name: values[name] for name in signature.input_names})
    identity = (source, case.name, number, attrs, arguments.wanted, [(name, entry) for name, entry, _ in inputs])
    folder = f"{spec.name}-{dtype}"
    prefix = f"{folder}/{digest_of(json.dumps(to_builtins(identity)).encode())[:_NAME_DIGITS]}"
    (root / folder).mkdir(exist_ok=True)

    def saved(parts: list[tuple[str, Entry | None, bytes | None]], ending: str) -> dict[str, Entry | None]:
        entries = {}
        for name, entry, data in parts:
            if entry is not None and data is not None:
                entry = replace(entry, file=(file := _file(prefix, name, ending)))
                (root / file).write_bytes(data)
            entries[name] = entry
        return entries

    before = {name: each for name, each in (arguments.unrounded or {}).items() if each is not values[name]}
    expected = _expected(spec, case, arguments, allow) if planned.role is Role.FIRST else {}
    terms = Terms(
        *(planned.role, arguments.origin, arguments.wanted, arguments.own, planned.where, source, case.tolerance),
        *(case.expect.error, case.expect.message, tuple(sorted(each.value for each in allow))),
        written={name: attribute_text(each) for name, each in before.items() if name in attrs},
        launches=case.count,
    )
    return Call(
        *(spec.name, dtype, case.name, f"{prefix}-status{OUTPUT}", f"{folder}/absent{OUTPUT}", terms, attrs),
        inputs=saved(inputs, INPUT),
        outputs=dict(_outputs(spec, arguments, prefix)),
        expected=saved(_encoded(expected), f".expected{REFERENCE}"),
        unrounded=saved(_encoded({n: each for n, each in before.items() if n not in attrs}), f".unrounded{REFERENCE}"),
    )


def _file(prefix: str, name: str, ending: str) -> str:
    """With x[1] as x.1, which needs no quotes in a shell."""
    return f"{prefix}.{name.replace('[', '.').replace(']', '')}{ending}"


def _encoded(tensors: Mapping[str, Any]) -> list[tuple[str, Entry | None, bytes | None]]:
    found: list[tuple[str, Entry | None, bytes | None]] = []
    for name, part in parts_of(tensors):
        if isinstance(part, np.ndarray):
            data = bytes_of(part)
            entry = Entry(dtype=NAMES[part.dtype], shape=part.shape, bytes=len(data), sha256=digest_of(data))
            found.append((name, entry, data))
        else:
            found.append((name, part, None))
    return found


def _expected(spec: Definition, case: Case, arguments: Arguments, allow: Allowed) -> dict[str, Any]:
    """What the case file expects. Raises UsageError where `check` would call it a bad case."""
    outputs, found = {each.name: each for each in spec.signature.outputs}, {}
    for output, whole in case.expect.outputs.items():
        dtype, tensors = arguments.dtypes[output], []
        for name, source in slots(outputs[output], whole):
            tensor = load(source, name, [dtype])  # type: ignore
            if values_of(tensor).dtype not in NAMES:
                tensor = with_values(tensor, cast(values_of(tensor), dtype, f"the expected {name}"))
            tensors.append(tensor)
        found[output] = tensors if outputs[output].listed else tensors[0]
    if found:
        Judge(spec, arguments, allow, unlisted(found), case.tolerance)
    return found


def _outputs(spec: Definition, arguments: Arguments, prefix: str) -> Iterator[tuple[str, Entry | None]]:
    assert not isinstance(arguments.shapes, InvalidArgument)
    asked, judge = asked_for(spec.signature, arguments), Judge(spec, arguments)
    for output in spec.signature.outputs:
        if output.name not in asked:
            yield output.name, None
            continue
        leaves = leaves_of(output, arguments.shapes, arguments.dtypes[output.name])
        if output.listed:
            yield output.name, Entry(count=len(leaves))
        for name, leaf in leaves.items():
            for key, entry in _arrays(name, leaf, judge):
                yield key, replace(entry, file=_file(prefix, key, OUTPUT)) if entry.dtype else entry


def _arrays(name: str, leaf: Leaf, judge: Judge) -> Iterator[tuple[str, Entry]]:
    """The reference runs only for what the shape rule leaves open."""
    if leaf.plain:
        yield name, _array(leaf.dtype, leaf.shape)
        return
    with np.errstate(all="ignore"):
        claim = judge.expected[name]
    if (like := claim.like) is None:
        axis, *more = (axis for axis, extent in enumerate(leaf.shape) if isinstance(extent, AtMost))
        if more:
            raise UsageError(f"several extents of {name} depend on the values, which a flat file cannot show")
        yield name, _array(leaf.dtype, claim.shape, axis)
        return
    yield name, Entry(layout=leaf.layout, shape=like.shape)
    for part, array in arrays_of(like).items():
        axis = None if part == ".crows" else int(isinstance(like, Coo) and part == ".indices")
        yield name + part, _array(leaf.dtype if part == ".values" else array.dtype, array.shape, axis)


def _array(dtype: np.dtype, shape: Shape, axis: int | None = None) -> Entry:
    """The extent at `axis` is the kernel's to find."""
    shape = tuple(map(int, shape))
    if axis is None:
        return Entry(dtype=NAMES[dtype], shape=shape, bytes=size_of(dtype, shape))
    return Entry(dtype=NAMES[dtype], shape=(*shape[:axis], OPEN, *shape[axis + 1 :]), entries=shape[axis])
