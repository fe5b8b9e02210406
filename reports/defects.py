"""The defects in lists of known failures, at a terminal."""

from collections.abc import Sequence

from ..conformance.gate.defects import Defect
from ..conformance.gate.known import listed
from ..conformance.gate.scripts import REACHES
from ..conformance.judge.records import KnownFailure
from .screen import Screen
from .summary import one_line


def show_defects(screen: Screen, defects: Sequence[Defect]) -> None:
    for defect in defects:
        first = defect.entries[0]
        screen.line((one_line(first.reason or "no reason is given"), "bold"))
        for entry in defect.entries:
            screen.line("  ", one_line(_calls(entry)), (f" ({entry.where})", "dim"))
        if first.reach:
            screen.line("  ", REACHES[first.reach])
        screen.block(defect.script)
        screen.line()
    screen.line(f"{len(defects)} defect{'s' * (len(defects) != 1)}.")


def _calls(entry: KnownFailure) -> str:
    text = "every kernel" if entry.kernel == "*" else ", ".join(listed(entry.kernel))
    for word, globs in (("in", entry.dtype), ("on", entry.backend), ("in the cases", entry.case)):
        text += f" {word} {', '.join(listed(globs))}" * (globs != "*")
    return text + f", when {entry.when}" * bool(entry.when) + "; not run" * entry.skip + "; isolated" * entry.isolate
