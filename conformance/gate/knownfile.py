"""Lists of known failures: read, and checked for misspelt names."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...backends.dtypes import DTYPES, dtype_name
from ...backends.errors import UsageError, unknown
from ...backends.names import canonical
from ..claims.findings import Cause
from ..files.yamlfile import Fields, number, read_documents
from ..inputs.scope import matches
from ..inputs.suite import built_in_signatures
from ..inputs.when import when
from ..judge.misses import KINDS
from ..judge.records import Environment, KnownFailure
from ..spec.signature import Signature
from .known import GLOBS, among, listed
from .known.ranges import read_ranges
from .scripts import read_reach

_CAUSES = (Cause.VALUES, Cause.STRUCTURE, Cause.MEMORY, Cause.ERROR, Cause.CRASH, Cause.TIMEOUT, Cause.UNDECIDED)
_WRONG_VALUE = re.compile(r": got \S+, expected \S+, bound \S+; \d+ of \d+ elements are off")


def read_known_failures(path: Path) -> tuple[KnownFailure, ...]:
    return tuple(replace(entry, where=f"{path}:{line}") for line, entry in entries_in(read_documents(path), path))


def entries_in(documents: Iterable[Any], path: Path) -> Iterator[tuple[int, KnownFailure]]:
    for document in documents:
        if not isinstance(document, list) or not all(isinstance(fields, Fields) for fields in document):
            line = getattr(document, "line", 1)
            raise UsageError(
                f"{path}:{line}: known failures are a list of mappings, such as `- {{kernel: mv, reason: why}}`"
            )
        yield from ((fields.line, _entry(fields)) for fields in document)


def _entry(fields: Fields) -> KnownFailure:
    fields.only(
        [
            *GLOBS,
            "unless",
            "when",
            "cause",
            "output",
            "error",
            "message",
            "inputs",
            "flaky",
            "skip",
            "isolate",
            "reason",
            "script",
            "reach",
        ]
    )
    kernel, case, dtype = (_globs(fields, key) for key in GLOBS[:3])
    [backend] = _globs(fields, "backend", several=False)
    try:
        dtype = [each if any(matches(name, each) for name in DTYPES) else dtype_name(each) for each in dtype]
    except UsageError as error:
        fields.refuse("dtype", str(error))
    globs = list(map(_one_or_more, (kernel, case, dtype)))
    switches = fields.switch("flaky"), fields.switch("skip")
    entry = KnownFailure(globs[0], globs[1], globs[2], canonical(backend), *switches, fields.text("reason"))
    unless = tuple(_globs(fields, "unless")) if "unless" in fields else ()
    entry = replace(entry, script=fields.text("script"), reach=read_reach(fields), isolate=fields.switch("isolate"))
    for key in (key for key in ("cause", "output", "error", "message", "isolate") if key in fields and entry.skip):
        fields.refuse(key, f"`{key}` cannot go with `skip`, since the call is not made")
    output = _one_or_more(_globs(fields, "output")) if "output" in fields else ""
    entry = replace(entry, when=_when(fields), output=output, message=fields.text("message"), **_error(fields))
    return replace(entry, inputs=read_ranges(fields), unless=unless, cause=_cause(fields))


def _one_or_more(names: Sequence[str]) -> str | tuple[str, ...]:
    return tuple(names) if names[1:] else names[0]


def _when(fields: Fields) -> str:
    """A list of conditions must all hold."""
    if "when" not in fields:
        return ""
    parts = fields["when"] if isinstance(fields["when"], list) else [fields["when"]]
    if not parts or not all(isinstance(part, str) for part in parts):
        fields.refuse("when", "`when` is a condition or a list of them, such as `x.rank >= 4 and any.has_nan`")
    text = " and ".join(f"({part})" for part in parts) if parts[1:] else parts[0]
    try:
        for each in (*parts, text):
            when(each)
    except UsageError as error:
        fields.refuse("when", f"`when`: {error}")
    return " ".join(text.split())


def _error(fields: Fields) -> dict[str, Any]:
    if "error" not in fields:
        return {}
    items = fields["error"] if isinstance(fields["error"], list) else [fields["error"]]
    # The words nan and inf are read as numbers.
    words = [str(item) for item in items if str(item) in KINDS]
    sizes = [number(str(item)) for item in items if str(item) not in KINDS]
    if not items or sizes[1:] or not all(isinstance(size, int | float) and 0 <= size < 1e308 for size in sizes):
        choices = ", ".join(KINDS)
        fields.refuse("error", f"`error` is the largest relative error, such as 0.02, or a list of it and of {choices}")
    if Cause.VALUES not in (fields.names("cause") or [Cause.VALUES]):
        fields.refuse("error", "`error` is that of wrong values, so `cause` must include values")
    return {"error": sizes[0] if sizes else None, "kinds": tuple(kind for kind in KINDS if kind in words)}


def _cause(fields: Fields) -> str | tuple[str, ...]:
    if "cause" not in fields:
        # Earlier releases wrote no cause, and gave the failure's message as the reason.
        return Cause.VALUES.value if _WRONG_VALUE.search(fields.text("reason")) and not fields.switch("skip") else ""
    causes = fields.names("cause")
    if not causes or not set(causes) <= set(_CAUSES):
        fields.refuse("cause", f"`cause` is one of {', '.join(_CAUSES)}, or a list of them")
    return _one_or_more(causes)


def _globs(fields: Fields, key: str, several: bool = True) -> list[str]:
    given = fields.get(key, "*")
    items = given if several and isinstance(given, list) else [given]
    if not items or any(item is None or not str(item).strip() for item in items):
        fields.refuse(key, f'`{key}` is blank; write "*" to mean all, and quote a name that starts with #')
    if several and isinstance(given, list) and not all(isinstance(item, str) for item in items):
        fields.refuse(key, f"`{key}` must be a glob or a list of globs; quote any that is a number")
    return list(items) if several and isinstance(given, list) else [fields.text(key, "*")]


def with_warnings(environment: Environment, entries: Iterable[KnownFailure], kernels: Collection[str]) -> Environment:
    """Warns of entries for these backends that match no kernel. It is no error: runs may share a list."""
    warnings, signatures = [], kernels if isinstance(kernels, Mapping) else built_in_signatures()
    for entry in entries:
        applies = any(matches(backend, entry.backend) for backend in environment.devices)
        for kernel in listed(entry.kernel) if applies else ():
            if kernel not in kernels and not any(matches(name, kernel) for name in kernels):
                cause = unknown("kernel", kernel, kernels)
                warnings.append(f"{entry.where}: this known failure has no effect: {cause}")
        names = (
            [name for name in kernels if among(name, entry.kernel)] if applies and (entry.when or entry.output) else []
        )
        if names and all(name in signatures for name in names):
            warnings += (f"{entry.where}: {each}" for each in _mistakes(entry, [signatures[name] for name in names]))
    return replace(environment, warnings=tuple(warnings))


def _mistakes(entry: KnownFailure, signatures: Sequence[Signature]) -> Iterator[str]:
    for mistake in dict.fromkeys(when(entry.when).mistakes(signatures)) if entry.when else ():
        yield f"this part of `when` selects no call: {mistake}"
    outputs = [name for each in signatures for name in each.output_names]
    for output in listed(entry.output) if entry.output else ():
        if not any(matches(name, output) for name in outputs):
            yield f"this `output` has no effect: {unknown('output', output, outputs)}"
