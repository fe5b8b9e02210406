"""A run, saved as a case file with its expected outputs."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...backends.tensors import arrays_of
from ..spec.signature import Signature
from .case import Case, Expectation, Listed, Stored, Written
from .casefile import case_text
from .tensorfile import npz_bytes

_INLINE_ELEMENTS = 64


def recording(
    case: Case, signature: Signature, backend: str, arguments: Mapping[str, Any], outputs: Mapping[str, Any], path: Path
) -> Iterator[tuple[Path, bytes]]:
    """The files to write: large tensors in an .npz beside `path`, under a name that is free, then the case file."""
    names = (path.with_name(f"{path.stem}{f'-{n}' if n > 1 else ''}.npz") for n in itertools.count(1))
    archive = next(name for name in names if not name.exists() and name != path)
    large = {}

    def source(name: str, tensor: Any) -> Any:
        if isinstance(tensor, list):
            return Listed(tuple(source(f"{name}[{at}]", each) for at, each in enumerate(tensor)))
        if all(array.size <= _INLINE_ELEMENTS for array in arrays_of(tensor).values()) and _writable(tensor):
            return Written(tensor)
        large[name] = tensor
        return Stored(archive, name)

    # Such as an empty reserve_space, which no call is specified to make.
    private = (each.name for each in signature.outputs if each.private and each.name in outputs)
    scratch = {name for name in private if not outputs[name].size}
    recorded = replace(
        case,
        name=path.stem,
        inputs={
            name: None if arguments[name] is None else source(name, arguments[name]) for name in signature.input_names
        },
        attrs={name: arguments[name] for name in signature.attrs},
        expect=Expectation({name: source(name, tensor) for name, tensor in outputs.items() if name not in scratch}),
    )
    if large:
        yield archive, npz_bytes(large)
    yield path, case_text(recorded, path.parent, f"Recorded from backend {backend}.").encode()


def _writable(tensor: Any) -> bool:
    """Nested lists cannot show the extents that follow an empty one."""
    return all(0 not in array.shape[:-1] or not part for part, array in arrays_of(tensor).items())
