"""What to write next: the kernels that keep traced models from running on a backend, in order."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from ..conformance.claims.findings import Cause
from ..conformance.execute.loading import Description
from ..conformance.files.launched import Calls, Model
from ..conformance.gate.idle import called, is_hollow
from ..conformance.gate.progress import is_wrong
from ..conformance.judge.records import Result, Verdict
from .summary import groups


class Need(StrEnum):
    MISSING = "missing"
    FAILING = "failing"
    KNOWN = "known failure"
    DECLINED = "declined"
    #: The backend is not known to have it, and phi-run could not judge it if it did.
    UNSPECIFIED = "no specification"
    #: Registered, but these launches have no case.
    UNJUDGED = "cannot be judged"


@dataclass(frozen=True)
class Item:
    kernel: str
    dtype: str
    need: Need
    why: str
    blocks: Sequence[str]
    #: By model, blocked or not.
    launches: Counter[str]


@dataclass(frozen=True)
class Backlog:
    models: Sequence[Model]
    items: Sequence[Item]
    #: The launched kernels, each with a dtype, that are registered and that no result says anything of.
    unchecked: Sequence[tuple[str, str]]


def backlog(
    models: Sequence[Model], backend: Description, specified: Collection[str], results: Sequence[Result]
) -> Backlog:
    """`results` are those of this backend. The kernel that blocks most models is first, then the most launched."""
    launched: dict[tuple[str, str], dict[str, list[Calls]]] = defaultdict(lambda: defaultdict(list))
    for model in models:
        for each in model.calls:
            launched[each.kernel, each.dtype][model.name].append(each)
    rows: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for row in results:
        rows[row.kernel, row.dtype].append(row)
    items, unchecked, paths = [], [], {model.name: model.path for model in models}
    for pair, users in launched.items():
        launches = Counter({name: sum(each.launches for each in calls) for name, calls in users.items()})
        if pair not in backend.kernels:
            need, why = _unregistered(*pair, backend, specified)
            items.append(Item(*pair, need, why, [] if need is Need.UNJUDGED else list(users), launches))
            continue
        deciding = {name: _deciding(rows[pair], calls, paths[name]) for name, calls in users.items()}
        blocks = [name for name in users if deciding[name]]
        if faults := [row for name in blocks for row in deciding[name]] or _faults(rows[pair]):
            need, why = _worst(faults)
            items.append(Item(*pair, need, "not in the traced calls: " * (not blocks) + why, blocks, launches))
        elif not any(each.case for calls in users.values() for each in calls):
            items.append(Item(*pair, Need.UNJUDGED, "registered, but the trace has no case of it", [], launches))
        elif not any(called(row) and row.verdict is not Verdict.ERROR for row in rows[pair]):
            unchecked.append(pair)
    items.sort(key=lambda item: (-len(item.blocks), -item.launches.total(), item.kernel, item.dtype))
    return Backlog(models, items, sorted(unchecked))


def _unregistered(kernel: str, dtype: str, backend: Description, specified: Collection[str]) -> tuple[Need, str]:
    """For a kernel and dtype that `check` would not run."""
    others = sorted(each for name, each in backend.kernels if name == kernel)
    if kernel in backend.unjudged or f"{kernel}_raw" in backend.unjudged:
        return Need.UNJUDGED, "registered, but it has no specification"
    if (kernel, dtype) in backend.unspecified:
        return Need.UNJUDGED, f"registered, but it is not specified for {dtype}"
    if others and not dtype:
        return Need.UNJUDGED, "registered, but the trace has no case of it"
    if kernel not in specified:
        return Need.UNSPECIFIED, ""
    return Need.MISSING, f"registered for {' '.join(others)}" * bool(others)


def _deciding(rows: Sequence[Result], calls: Sequence[Calls], trace: Path) -> list[Result]:
    """The faults that block a model: those of its own calls if all were checked, and otherwise any."""
    names = {each.case for each in calls}
    own = [row for row in rows if row.case in names and Path(row.file).name == trace.name]
    declined = [row for row in own if row.cause is Cause.DECLINED or row.verdict is Verdict.UNIMPLEMENTED]
    judged = {row.case for row in own if row.verdict is not Verdict.ERROR and row.cause is not Cause.NO_ROOM}
    return _faults(own if judged == names else rows) or declined


def _faults(rows: Sequence[Result]) -> list[Result]:
    wrong = [row for row in rows if (is_wrong(row) and row.cause is not Cause.BAD_CASE) or row.cause is Cause.LISTED]
    return wrong or [row for row in rows if row.cause is Cause.DECLINED] * is_hollow(rows)


def _worst(faults: Sequence[Result]) -> tuple[Need, str]:
    if found := groups(faults):
        return Need.FAILING, max(found, key=lambda group: len(group.rows)).reason
    known = [row for row in faults if row.verdict is Verdict.XFAIL or row.cause is Cause.LISTED]
    return (Need.KNOWN, known[0].reason or known[0].message) if known else (Need.DECLINED, faults[0].message)
