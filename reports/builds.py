"""Keeps the results of two builds of a backend from being merged as those of one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from ..backends.errors import UsageError
from ..conformance.gate.idle import called
from ..conformance.gate.progress import is_wrong
from ..conformance.judge.records import Result, Run

_COMPARE = "`phi-run report NEW.json --against OLD.json` compares them"


@dataclass(frozen=True)
class _Part:
    """What one file has of one backend."""

    path: Path
    #: Empty if it was not recorded.
    build: str
    sharded: bool
    rows: Sequence[Result]


def merged_builds(runs: Sequence[tuple[Path, Run]]) -> tuple[dict[str, str], list[str]]:
    """The builds by backend, and warnings. Raises UsageError if two builds ran one kernel, or shards of one run."""
    parts: dict[str, list[_Part]] = defaultdict(list)
    for path, run in runs:
        each = run.environment
        for label in dict.fromkeys([*each.builds, *(row.backend for row in run.results)]):
            rows = [row for row in run.results if row.backend == label and called(row)]
            parts[label].append(_Part(path, each.builds.get(label, ""), bool(each.shard), rows))
    builds, warnings = {}, []
    for label, found in parts.items():
        for one, other in combinations(found, 2):
            if one.build and other.build and one.build != other.build:
                _require_apart(label, one, other)
        named = list(dict.fromkeys(build for part in found if part.build for build in part.build.split("+")))
        if named:
            builds[label] = "+".join(named)
        if len({part.build for part in found} - {""}) > 1:
            warnings.append(f"these are results of {len(named)} builds of {label}, each for other kernels")
        if disputed := _disputed(found):
            warnings.append(
                f"{disputed:,} of the results of {label} passed in one file and failed in another, and show as failed. "
                f"If the files are of different builds, {_COMPARE}"
            )
    return builds, warnings


def _require_apart(label: str, one: _Part, other: _Part) -> None:
    which = f"{one.path} and {other.path} are of different builds of {label} ({one.build} and {other.build})"
    if one.sharded and other.sharded:
        raise UsageError(f"{which}, so they are not shards of one run. Give --against before each earlier shard")
    if {row.kernel for row in one.rows} & {row.kernel for row in other.rows}:
        raise UsageError(f"{which}, so they cannot be merged; {_COMPARE}")


def _disputed(parts: Sequence[_Part]) -> int:
    rows = [row for part in parts for row in part.rows] if parts[1:] else []
    return len({row.key for row in rows if is_wrong(row)} & {row.key for row in rows if not is_wrong(row)})
