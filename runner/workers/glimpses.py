"""A scout's part of a job: its calls are made, but not judged."""

from dataclasses import dataclass, field

from ...backends.errors import InvalidArgument, Unimplemented, Unsupported
from ...backends.scouting.sights import Sight, take_sight
from ...conformance.execute.subject import KernelRaised
from ...conformance.judge.ledger import Forbidden
from ...conformance.judge.trial import Trial


@dataclass(frozen=True)
class Glimpse:
    sight: Sight = field(default_factory=Sight)
    #: The size of its first call; see `Bulk`.
    elements: int = 0
    #: The kernel said that it does not take these arguments.
    refused: bool = False
    #: The first line of any other error.
    raised: str = ""
    #: It cost the scout its process, or a compilation that failed.
    costly: bool = False


def glimpse(trial: Trial, elements: int) -> Glimpse:
    error = None
    try:
        trial.rehearse()
    except (KernelRaised, Unsupported, Forbidden) as raised:
        error = raised.__cause__ or raised
    if error is None or isinstance(error, InvalidArgument | Unimplemented | Unsupported | Forbidden):
        return Glimpse(take_sight(), elements, refused=error is not None)
    words = f"{type(error).__name__}: {str(error).strip()}".partition("\n")[0]
    return Glimpse(take_sight(), elements, raised=words, costly=type(error).__module__.startswith("numba."))
