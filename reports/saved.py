"""Saved results: written, read back and merged."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from ..backends.errors import UsageError
from ..conformance.bench.regression import work_of
from ..conformance.files.casefile import SUFFIXES
from ..conformance.gate.coverage import united
from ..conformance.gate.idle import called
from ..conformance.judge.records import Environment, Result, Run, Timing, Verdict
from ..conformance.numerics.limits import read_limited
from .builds import merged_builds

FORMAT = 1
_FILE_BYTES = 1 << 30
_SOURCES = (".py", ".cc", ".cpp", ".cxx", *SUFFIXES)
_JOURNAL = b'{"journal": '
_KEY = ("backend", "kernel", "file", "case", "dtype")
_OMITTED = {each.name: each.default for each in fields(Result) if each.name != "message"}
# JSON has no such numbers, so they are saved as these strings.
_NOT_FINITE = ("Infinity", "-Infinity", "NaN")


def to_json(run: Run, **sections: Any) -> str:
    """Rows are sorted and hold nothing that varies between runs but times, so that runs compare line by line."""
    head = _encoded({"format": FORMAT, "environment": run.environment, **sections}, indent=1)
    rows = ",\n".join(_encoded(_row(row)) for row in sorted(run.results, key=lambda row: row.key))
    return f'{head[:-2]},\n "results": [\n{rows}\n]\n}}\n'


def journal_line(record: Environment | Result | Mapping[str, str]) -> bytes:
    """A mapping adds to the environment's basis."""
    if isinstance(record, Environment):
        return f"{_encoded({'journal': FORMAT, 'environment': record})}\n".encode()
    return f"{_encoded(_row(record) if isinstance(record, Result) else {'basis': record})}\n".encode()


def _encoded(value: Any, indent: int | None = None) -> str:
    plain = partial(msgspec.to_builtins, enc_hook=lambda v: v.item() if isinstance(v, np.generic) else str(v))
    try:
        return json.dumps(value, default=plain, indent=indent, allow_nan=False)
    except ValueError:
        return json.dumps(json.loads(json.dumps(value, default=plain), parse_constant=str), indent=indent)


def _row(row: Result) -> dict[str, Any]:
    """A row's timing lies flat among its other keys."""
    plain = {key: value for key, value in vars(row).items() if key not in _OMITTED or value != _OMITTED[key]}
    timing = plain.pop("timing", None)
    return plain | (vars(timing) if timing else {})


def _record(plain: Any, kind: type) -> Any:
    """Nulls, and keys that this release does not know, are passed over."""
    given = {key: value for key, value in msgspec.convert(plain, dict).items() if value is not None}
    # msgspec leaves defaults on the class, where vars() misses them. A copy has them all.
    return replace(msgspec.convert(given, kind, strict=False))


def _revived(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_revived, value))
    return float(value) if value in _NOT_FINITE else value


def _result(plain: Mapping[str, Any]) -> Result:
    row = _record(plain, Result)
    if plain.get("median_s") is None:
        return row
    timing = _record({"shapes": {}, **plain}, Timing)
    if not (timing.samples_s and all(0 < seconds < math.inf for seconds in (timing.median_s, *timing.samples_s))):
        raise ValueError("a time is not a positive number")
    for name, value in vars(timing).items():
        if isinstance(value, int | float) and not 0 <= value < math.inf:
            raise ValueError(f"`{name}` is {value!r}")
    return replace(row, timing=replace(timing, attrs={name: _revived(v) for name, v in timing.attrs.items()}))


def _document(path: Path) -> Any:
    """Read by json and not msgspec, since release 0.1 wrote a bare Infinity."""
    data = read_limited(path, _FILE_BYTES)
    try:
        return _journal(data, path) if data.startswith(_JOURNAL) else json.loads(data)
    except json.JSONDecodeError as error:
        raise UsageError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from None
    except UsageError:
        raise
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: not valid JSON: {error}") from None


def _journal(data: bytes, path: Path) -> dict[str, Any]:
    """As the document of a run. A kill may tear the last line, and a later row revises an earlier one."""
    records, lines = [], data.split(b"\n")[:-1]
    for number, line in enumerate(lines, 1):
        try:
            records.append(msgspec.convert(json.loads(line), dict))
        except (ValueError, msgspec.ValidationError):
            if line.strip() and number < len(lines):
                raise UsageError(f"{path}:{number}: this record is damaged") from None
    try:
        head, *rest = records
        basis = {name: value for each in (head["environment"], *rest) for name, value in each.get("basis", {}).items()}
        rows = {ascii([each.get(key) for key in _KEY]): each for each in rest if "basis" not in each}
        environment = head["environment"] | {"basis": basis, "unfinished": True}
    except (ValueError, KeyError, AttributeError):
        raise UsageError(f"{path}:1: the record of the run is damaged") from None
    return {"format": head["journal"], "environment": environment, "results": list(rows.values())}


def read_run(path: Path) -> Run:
    document, part = _document(path), ""
    try:
        if msgspec.convert(document, dict)["format"] != FORMAT:
            raise ValueError(f"its format is {document['format']!r}, and this release reads {FORMAT}")
        environment, rows = _record(document["environment"], Environment), []
        if environment.shard and not 1 <= environment.shard[0] <= environment.shard[1] <= 100_000:
            raise ValueError(f"`shard` is {environment.shard}")
        for number, plain in enumerate(msgspec.convert(document["results"], list), 1):
            part = f"result {number}: "
            rows.append(_result(plain))
        return Run(environment, tuple(rows))
    except (KeyError, ValueError, msgspec.ValidationError) as error:
        cause = f"`{error.args[0]}` is missing" if isinstance(error, KeyError) else error
        raise UsageError(f"{path}: not results saved with --json: {part}{cause}") from None


def read_baseline(path: Path) -> Run:
    run = read_run(path)
    if run.shortfall:
        raise UsageError(f"{path} cannot be a baseline: the run that saved it stopped early, so it lacks rows")
    return run


def is_kept_by(path: Path, run: Run) -> bool:
    """Whether saving `run` over the results in `path` would lose nothing."""
    old = read_run(path)
    plain = set(_document(path)) == {"format", "environment", "results"} and not old.environment.shard
    return plain and set(map(_encoded, old.results)) <= set(map(_encoded, run.results))


def merge(runs: Sequence[tuple[Path, Run]]) -> Run:
    """Raises UsageError if a shard is missing, or builds clash. A row that two files have keeps its worse verdict."""
    for shards in _shard_sets(runs):
        count = next(iter(shards))[1]
        if missing := [f"{index}/{count}" for index in range(1, count + 1) if (index, count) not in shards]:
            others = len(list(_shard_sets(runs))) > 1
            why = "; the other files come from a run with other cases, backends, seed or allowances" * others
            raise UsageError(
                f"shard {', '.join(missing[:20])} is missing beside {', '.join(map(str, shards.values()))}{why}"
            )
        _require_same_sources([(path, run) for path, run in runs if path in shards.values()])
    builds, doubts = merged_builds(runs)
    rows: dict[tuple[Any, ...], Result] = {}
    for row in (row for _, run in runs for row in run.results):
        key = (*row.key, work_of(row) if row.timing else None)
        if key not in rows or _gravity(row) >= _gravity(rows[key]):
            rows[key] = row
    environments = [run.environment for _, run in runs]
    environment = replace(
        environments[0],
        versions={name: version for each in environments for name, version in each.versions.items()},
        devices={name: device for each in environments for name, device in each.devices.items()},
        allow=tuple(sorted({name for each in environments for name in each.allow})),
        strict=any(each.strict for each in environments),
        known_failures=tuple(dict.fromkeys(entry for each in environments for entry in each.known_failures)),
        selected=tuple({_encoded(one): one for each in environments for one in each.selected}.values()),
        warnings=tuple(dict.fromkeys([*(warning for each in environments for warning in each.warnings), *doubts])),
        builds=builds,
        unnamed_suites=_unnamed_suites(environments),
        named={
            backend: tuple(dict.fromkeys(glob for each in environments for glob in each.named.get(backend, ())))
            for backend in dict.fromkeys(backend for each in environments for backend in each.named)
        },
        required=_united(each.required for each in environments),
        suites=_suites(environments),
        notes=tuple(dict.fromkeys(note for each in environments for note in each.notes)),
        unjudged=tuple(dict.fromkeys(text for each in environments for text in each.unjudged)),
        coverage=united(file for each in environments for file in each.coverage),
        min_coverage={name: least for each in environments for name, least in each.min_coverage.items()},
        shard=None,
        basis={} if runs[1:] or environments[0].shard else environments[0].basis,
        planned=len(rows) + sum(max(0, run.environment.planned - len(run.results)) for _, run in runs),
        interrupted=any(each.interrupted for each in environments),
        unfinished=any(each.unfinished for each in environments),
    )
    return Run(environment, tuple(rows.values()))


def _require_same_sources(shards: Sequence[tuple[Path, Run]]) -> None:
    """A shard that is left over from before an edit has not checked the edit. Libraries may differ between machines."""
    first: dict[str, tuple[Path, str]] = {}
    for path, run in shards:
        for name, digest in run.environment.basis.items():
            if name.endswith(_SOURCES) and first.setdefault(name, (path, digest))[1] != digest:
                raise UsageError(f"{first[name][0]} and {path} are not shards of one run: they differ in {name}")


def _suites(environments: Sequence[Environment]) -> dict[str, dict[str, tuple[str, ...]]]:
    """Runs may differ in their dtypes. If they differ in their suites, some backend may have met only a part of one."""
    united = _united(each.suites for each in environments)
    return {name: kernels for name, kernels in united.items() if all(name in each.suites for each in environments)}


def _unnamed_suites(environments: Sequence[Environment]) -> dict[str, dict[str, str]]:
    united = _united(
        {name: {kernel: dtypes.split() for kernel, dtypes in kernels.items()}}
        for each in environments
        for name, kernels in each.unnamed_suites.items()
    )
    return {name: {kernel: " ".join(dtypes) for kernel, dtypes in each.items()} for name, each in united.items()}


def _united(tables: Iterable[Mapping[str, Mapping[str, Sequence[str]]]]) -> dict[str, dict[str, tuple[str, ...]]]:
    """Each table has the dtypes of kernels, under the name of a suite or a backend."""
    found: dict[str, dict[str, tuple[str, ...]]] = {}
    for name, given in (item for table in tables for item in table.items()):
        kernels = found.setdefault(name, {})
        for kernel, dtypes in given.items():
            kernels[kernel] = tuple(dict.fromkeys((*kernels.get(kernel, ()), *dtypes)))
    return found


def _gravity(row: Result) -> tuple[bool, ...]:
    return row.verdict.breaks, row.verdict is Verdict.ERROR, row.verdict is Verdict.XFAIL, called(row)


def _shard_sets(runs: Sequence[tuple[Path, Run]]) -> Iterable[dict[tuple[int, int], Path]]:
    sets: dict[tuple[Any, ...], dict[tuple[int, int], Path]] = {}
    for path, run in runs:
        each = run.environment
        if each.shard:
            sets.setdefault((each.plan, each.seed, each.allow, each.shard[1]), {})[each.shard] = path
    return sets.values()
