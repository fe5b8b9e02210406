"""What a scout sees of a call, whatever the kernel's language."""

import os
import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple, Protocol

#: Set in a scout's environment.
VARIABLE = "PHI_RUN_SCOUT"
LESS, EQUAL, GREATER = 1, 2, 4
_OURS = f"{Path(__file__).resolve().parents[1]}/"
_FOREIGN = re.compile(
    r"^/usr/(local/)?(include|lib|cuda)|/(site|dist)-packages/|/paddle/(phi|common|utils|fluid)/.*\.(h|cuh)$"
    r"|/phi-run/builds/|/targets/[^/]+/include/"
)

#: A file's real path, and a line's number.
Line = tuple[str, int]
#: A comparison's line, and a number that tells it from the others there.
Site = tuple[Line, int]


class Compared(NamedTuple):
    """A comparison, which a call may make many times."""

    #: The sum of LESS, EQUAL and GREATER, of those that it gave.
    outcomes: int
    #: The operands that were closest.
    a: float
    b: float


@dataclass
class Sight:
    compared: dict[Site, Compared] = field(default_factory=dict)
    #: Of the user's own.
    lines: set[Line] = field(default_factory=set)


class Observer(Protocol):
    def lines(self) -> set[Line]:
        """The user's lines that could run."""
        ...

    def take(self, sight: Sight) -> None:
        """Adds what has run since the last time."""


OBSERVERS: list[Observer] = []


def scouting() -> bool:
    return bool(os.environ.get(VARIABLE))


def take_sight() -> Sight:
    sight = Sight()
    for observer in OBSERVERS:
        observer.take(sight)
    return sight


@cache
def own_path(path: str) -> str | None:
    """The real path of a compiled file, unless it is the system's, Paddle's or ours."""
    real = os.path.realpath(path)
    return None if _FOREIGN.search(real) or real.startswith(_OURS) or not os.path.isfile(real) else real
