"""What each line of an emulated kernel asked of memory."""

from collections.abc import Mapping

from ..backends.device import Traffic
from .screen import Screen

_HEADING = ("line", "global requests", "bytes used", "bytes moved", "uncoalesced", "shared requests", "bank conflicts")


def show_traffic(screen: Screen, lines: Mapping[str, Traffic]) -> None:
    """The lines that moved most come first."""
    ordered = sorted(lines.items(), key=lambda each: (-each[1].moved, -each[1].conflicts, each[0]))
    total = Traffic(*(sum(each[at] for each in lines.values()) for at in range(len(Traffic._fields))))
    rows = [[place, *(f"{count:,}" for count in counts)] for place, counts in (*ordered, ("total", total))]
    screen.line("traffic, counted on the emulator with no cache; it is not a time")
    screen.table([_HEADING, *rows], right=range(1, len(_HEADING)), indent=2)
