"""Saved results: written, read back and merged."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import MISSING, asdict, fields, replace
from pathlib import Path
from typing import Any

from ..backends.errors import UsageError
from ..conformance.bench.regression import work_of
from ..conformance.execute.findings import Cause, Mismatch
from ..conformance.judge.records import Environment, KnownFailure, Result, Run, Timing, Verdict
from ..conformance.spec.limits import read_limited

FORMAT = 1
_FILE_BYTES = 1 << 30
_ALWAYS = ("kernel", "case", "backend", "dtype", "verdict", "message")


def to_json(run: Run, **sections: Any) -> str:
    """Rows are sorted and hold nothing that varies between runs but times, so that runs compare line by line."""
    head = json.dumps({"format": FORMAT, "environment": asdict(run.environment), **sections}, indent=1, default=str)
    rows = ",\n".join(json.dumps(_row(row)) for row in sorted(run.results, key=lambda row: row.key))
    return f'{head[:-2]},\n "results": [\n{rows}\n]\n}}\n'


def _row(row: Result) -> dict[str, Any]:
    plain = {key: value for key, value in vars(row).items() if value or key in _ALWAYS}
    if row.mismatch:
        plain["mismatch"] = vars(row.mismatch)
    timing = plain.pop("timing", None)
    return plain | (vars(timing) if timing else {})


def _record(kind: type, plain: Mapping[str, Any], **converted: Any) -> Any:
    """Keys that this release does not know are passed over."""
    values = {}
    for each in fields(kind):
        if each.name in converted:
            values[each.name] = converted[each.name]
        elif plain.get(each.name) is not None:
            value = values[each.name] = tuple(v) if isinstance(v := plain[each.name], list) else v
            if each.type in (str, bool) and not isinstance(value, each.type):  # type: ignore
                raise ValueError(f"`{each.name}` is {value!r}")
            if each.type in (int, float) and not (isinstance(value, int | float) and 0 <= value < float("inf")):
                raise ValueError(f"`{each.name}` is {value!r}")
        elif each.default is MISSING and each.default_factory is MISSING:
            raise ValueError(f"`{each.name}` is missing")
    return kind(**values)


def _result(plain: Mapping[str, Any]) -> Result:
    timing = None
    if plain.get("median_s") is not None:
        samples = tuple(map(float, plain["samples_s"]))
        timing = _record(
            Timing, plain, median_s=float(plain["median_s"]), samples_s=samples, shapes=plain.get("shapes", {})
        )
        if not (samples and all(0 < seconds < float("inf") for seconds in (timing.median_s, *samples))):
            raise ValueError("a time is not a positive number")
    mismatch = _record(Mismatch, plain["mismatch"]) if plain.get("mismatch") else None
    cause = Cause(plain["cause"]) if plain.get("cause") else None
    return _record(Result, plain, verdict=Verdict(plain["verdict"]), cause=cause, mismatch=mismatch, timing=timing)


def read_run(path: Path) -> Run:
    data = read_limited(path, _FILE_BYTES)
    try:
        document = json.loads(data)
        if document["format"] != FORMAT:
            raise ValueError(f"its format is {document['format']!r}, and this release reads {FORMAT}")
        plain = document["environment"]
        known = tuple(_record(KnownFailure, entry) for entry in plain.get("known_failures", ()))
        environment = _record(Environment, plain, known_failures=known)
        if environment.shard and not 1 <= environment.shard[0] <= environment.shard[1] <= 100_000:
            raise ValueError(f"`shard` is {environment.shard}")
        return Run(environment, tuple(map(_result, document["results"])))
    except json.JSONDecodeError as error:
        raise UsageError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from None
    except (KeyError, TypeError, ValueError, AttributeError, IndexError, RecursionError) as error:
        cause = f"`{error.args[0]}` is missing" if isinstance(error, KeyError) else str(error)
        raise UsageError(f"{path}: not results saved with --json: {cause}") from None


def merge(runs: Sequence[tuple[Path, Run]]) -> Run:
    """Raises UsageError if a shard is missing. A row that two files have keeps its worse verdict."""
    for shards in _shard_sets(runs):
        count = next(iter(shards))[1]
        if missing := [f"{index}/{count}" for index in range(1, count + 1) if (index, count) not in shards]:
            others = len(list(_shard_sets(runs))) > 1
            why = "; the other files come from a run with other cases, backends, seed or allowances" * others
            raise UsageError(
                f"shard {', '.join(missing[:20])} is missing beside {', '.join(map(str, shards.values()))}{why}"
            )
    rows: dict[tuple[Any, ...], Result] = {}
    for row in (row for _, run in runs for row in run.results):
        key = (*row.key, work_of(row) if row.timing else None)
        if key not in rows or not rows[key].verdict.breaks:
            rows[key] = row
    environments = [run.environment for _, run in runs]
    environment = replace(
        environments[0],
        versions={name: version for each in environments for name, version in each.versions.items()},
        devices={name: device for each in environments for name, device in each.devices.items()},
        allow=tuple(sorted({name for each in environments for name in each.allow})),
        strict=any(each.strict for each in environments),
        known_failures=tuple(dict.fromkeys(entry for each in environments for entry in each.known_failures)),
        shard=None,
        interrupted=any(each.interrupted for each in environments),
    )
    return Run(environment, tuple(rows.values()))


def _shard_sets(runs: Sequence[tuple[Path, Run]]) -> Iterable[dict[tuple[int, int], Path]]:
    sets: dict[tuple[Any, ...], dict[tuple[int, int], Path]] = {}
    for path, run in runs:
        each = run.environment
        if each.shard:
            sets.setdefault((each.plan, each.seed, each.allow, each.shard[1]), {})[each.shard] = path
    return sets.values()
