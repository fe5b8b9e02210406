"""Lists of known failures: read, checked for misspelt kernels, and written."""

import glob
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from ...backends.discovery import canonical
from ...backends.dtypes import DTYPES, dtype_name
from ...backends.errors import UsageError, unknown
from ..execute.findings import Cause
from ..files.yamlfile import Fields, parse_documents, read_documents
from ..inputs.scope import matches
from .known import GLOBS, listed, stale
from .ranges import read_ranges, written_ranges, wrong_ranges
from .records import Environment, KnownFailure, Run
from .scripts import read_reach

_CAUSES = (Cause.VALUES, Cause.STRUCTURE, Cause.MEMORY, Cause.ERROR, Cause.CRASH, Cause.TIMEOUT, Cause.UNDECIDED)


def read_known_failures(path: Path) -> tuple[KnownFailure, ...]:
    return tuple(replace(entry, where=f"{path}:{line}") for line, entry in _entries(read_documents(path), path))


def _entries(documents: Iterable[Any], path: Path) -> Iterator[tuple[int, KnownFailure]]:
    for document in documents:
        if not isinstance(document, list) or not all(isinstance(fields, Fields) for fields in document):
            line = getattr(document, "line", 1)
            raise UsageError(
                f"{path}:{line}: known failures are a list of mappings, such as `- {{kernel: mv, reason: why}}`"
            )
        yield from ((fields.line, _entry(fields)) for fields in document)


def _entry(fields: Fields) -> KnownFailure:
    fields.only([*GLOBS, "unless", "cause", "inputs", "flaky", "skip", "reason", "script", "reach"])
    kernel, case, dtype = (_globs(fields, key) for key in GLOBS[:3])
    [backend] = _globs(fields, "backend", several=False)
    try:
        dtype = [each if any(matches(name, each) for name in DTYPES) else dtype_name(each) for each in dtype]
    except UsageError as error:
        fields.refuse("dtype", str(error))
    globs = [tuple(each) if each[1:] else each[0] for each in (kernel, case, dtype)]
    switches = fields.switch("flaky"), fields.switch("skip")
    entry = KnownFailure(globs[0], globs[1], globs[2], canonical(backend), *switches, fields.text("reason"))
    unless = tuple(_globs(fields, "unless")) if "unless" in fields else ()
    entry = replace(entry, script=fields.text("script"), reach=read_reach(fields))
    return replace(entry, inputs=read_ranges(fields), unless=unless, cause=_cause(fields))


def _cause(fields: Fields) -> str:
    cause = fields.text("cause")
    if "cause" in fields and cause not in _CAUSES:
        fields.refuse("cause", f"`cause` is one of {', '.join(_CAUSES)}")
    if cause and fields.switch("skip"):
        fields.refuse("cause", "`cause` cannot go with `skip`, since a case that is not run has none")
    return cause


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
    warnings = []
    for entry in entries:
        applies = any(matches(backend, entry.backend) for backend in environment.devices)
        for kernel in listed(entry.kernel) if applies else ():
            if kernel not in kernels and not any(matches(name, kernel) for name in kernels):
                cause = unknown("kernel", kernel, kernels)
                warnings.append(f"{entry.where}: this known failure has no effect: {cause}")
    return replace(environment, warnings=tuple(warnings))


def known_failures_text(run: Run, updated: Path | None = None) -> str:
    """A list under which this run passes: its entries that still apply, and one for each case that failed.

    `updated` is a list that the run read and this text will replace. Its comments are kept.
    """
    dropped = set(stale(run))
    entries = [replace(entry, where="") for entry in run.environment.known_failures if entry not in dropped]
    for row in run.results:
        if row.verdict.breaks and row.cause is not Cause.BAD_CASE:
            kernel, case, backend = map(glob.escape, (row.kernel, row.case, row.backend))
            entry = KnownFailure(kernel, case, row.dtype, backend, row.flaky, reason=row.message)
            entries.append(replace(entry, inputs=wrong_ranges(row)))
    return _edited(updated, entries) if updated else _dumped(entries)


def _dumped(entries: Iterable[KnownFailure]) -> str:
    plain = KnownFailure()
    fields = [{key: value for key, value in vars(entry).items() if value != getattr(plain, key)} for entry in entries]
    fields = [each | {"inputs": written_ranges(each["inputs"])} if "inputs" in each else each for each in fields]
    return yaml.safe_dump(fields, sort_keys=False, default_flow_style=None, width=10_000, allow_unicode=True)


def _edited(path: Path, entries: Sequence[KnownFailure]) -> str:
    """The file, less the lines of other entries, plus the new ones. If it cannot be cut by lines, it is rewritten."""
    lines = path.read_text("utf-8-sig", errors="replace").removesuffix("\n").split("\n")
    comments = {at for at, line in enumerate(lines, 1) if line.lstrip().startswith("#")}
    written, wanted, cut = list(_entries(read_documents(path), path)), set(entries), set()
    for (start, entry), (end, _) in pairwise([*written, (len(lines) + 1, None)]):
        if entry not in wanted:
            cut |= set(range(start, end)) - comments
    present = {entry for _, entry in written}
    added = [entry for entry in entries if entry not in present]
    text = "".join(f"{line}\n" for at, line in enumerate(lines, 1) if at not in cut) + _dumped(added) * bool(added)
    with suppress(UsageError):
        if {entry for _, entry in _entries(parse_documents(text, path), path)} == wanted:
            return text
    return "".join(f"{lines[at - 1].strip()}\n" for at in sorted(comments)) + _dumped(entries)
