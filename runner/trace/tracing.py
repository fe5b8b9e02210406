"""What `trace` does: runs a script or PaddleAPITest's lines, and saves what they launched."""

import shlex
import signal
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from ...backends.errors import UsageError
from ...conformance.files.coverage import SO_FAR
from ...conformance.gate.gate import Exit
from ...conformance.kernels import SPECS
from ...conformance.numerics.limits import read_limited
from ...reports.traces import Ending, TraceSummary
from . import program
from .apitest import Unusable
from .cases import traced
from .log import Log
from .program import Limits
from .saving import save
from .tally import MOST_KINDS, Stop, mapped

_APITEST_BYTES = 1 << 30
_INTERRUPTED = Ending(Exit.INTERRUPTED, f"it was interrupted, {SO_FAR}")


def trace_script(words: Sequence[str], out: Path, limits: Limits, load: Sequence[Path]) -> TraceSummary:
    def run(folder: Path) -> Ending:
        return _ending(program.run("inside", folder, *words), folder, limits)

    return _trace(shlex.join(words), out, limits, load, run)


def trace_apitest(
    path: Path, out: Path, limits: Limits, load: Sequence[Path], seconds: float, backward: bool
) -> TraceSummary:
    text = read_limited(path, _APITEST_BYTES).decode("utf-8-sig", errors="replace")
    lines = {at: line for at, line in enumerate(text.splitlines(), 1) if line.strip() and line.strip()[0] != "#"}
    if "\0" in text or not lines:
        raise UsageError(f"{path} is not UTF-8 text; save it as that" if lines else f"{path} has no lines")

    def run(folder: Path) -> Ending:
        (folder / "script").write_text("\n".join(lines.values()), "utf-8")
        (outcomes := folder / "outcomes").touch()
        ending, tally = Ending(), mapped(folder)
        while ending == Ending() and (done := outcomes.read_text().count("\n")) < len(lines):
            begun = tally.steps
            status = program.run("replay", folder, str(seconds), "backward" * backward, quiet=True)
            if status is None or tally.stopped:
                ending = _ending(status, folder, limits)
            elif tally.steps == begun:
                raise UsageError(f"Paddle could not be started (exit status {status}) after {done} lines")
            elif outcomes.read_text().count("\n") < tally.steps:
                if tally.running:
                    tally.counts[tally.running - 1] -= 1
                tally.running = 0
                with outcomes.open("a") as written:
                    print(Unusable.SLOW if status == -signal.SIGALRM else Unusable.CRASHED, file=written)
        unused = defaultdict(list)
        for at, outcome in zip(lines, played := outcomes.read_text().splitlines(), strict=False):
            unused[outcome].append(at)
        unused.pop("", None)
        return Ending(ending.exit, ending.text, len(played), dict(unused))

    return _trace(str(path), out, limits, load, run)


def _trace(source: str, out: Path, limits: Limits, load: Sequence[Path], run: Callable[[Path], Ending]) -> TraceSummary:
    # Values may be too large for the temporary folder, and are renamed into place.
    with tempfile.TemporaryDirectory(prefix=".phi-run-", dir=out.parent if limits.value_bytes else None) as scratch:
        folder = Path(scratch).resolve()
        program.prepare(folder, limits, SPECS, load)
        ending = run(folder)
        # The run may have taken hours, and a second Ctrl-C must not lose it.
        handlers = {each: signal.signal(each, signal.SIG_IGN) for each in (signal.SIGINT, signal.SIGTERM)}
        try:
            found = traced(log := Log(folder))
            summary = TraceSummary(source, out, ending, found.launched, found.left_out, found.distinct)
            used = {kind.library for kind in log.kinds.values()}
            summary.idle = [path for number, path in enumerate(load) if number not in used]
            if found.cases:
                save(found, log, folder, summary)
        finally:
            for each, handler in handlers.items():
                signal.signal(each, handler)
    return summary


def _ending(status: int | None, folder: Path, limits: Limits) -> Ending:
    tally = mapped(folder)
    if status in (None, -signal.SIGINT):
        return _INTERRUPTED
    if tally.stopped == Stop.DISK_FULL:
        return Ending(Exit.BREAKS, f"it was stopped because the disk is full, {SO_FAR}")
    if tally.stopped:
        limit = {
            Stop.STEPS: f"step {tally.steps}",
            Stop.LAUNCHES: f"launch {tally.launches:,}",
            Stop.KINDS: f"{MOST_KINDS:,} distinct launches, the most that a trace holds, {SO_FAR}",
        }
        return Ending(Exit.HOLDS, f"it was stopped after {limit[Stop(tally.stopped)]}")
    if status:
        how = f"was killed by {signal.Signals(-status).name}" if status < 0 else f"exited with status {status}"
        inside = f" inside {Log(folder).kinds[tally.running - 1].kernel}" if tally.running else ""
        return Ending(Exit.BREAKS, f"it crashed: it {how}{inside}, {SO_FAR}")
    if tally.steps < limits.skip + (limits.steps or 0):
        return Ending(Exit.HOLDS, f"it ended after {tally.steps} optimizer step{'s' * (tally.steps != 1)}")
    return Ending()
