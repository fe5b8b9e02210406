"""Which backends this machine can run."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack

from ...backends.discovery import installed_names
from ...backends.errors import BackendUnavailable, UsageError
from ...backends.names import built_in, missing_extra
from ...conformance.execute.loading import Description
from ...conformance.inputs.suite import Signatures
from ...conformance.kernels import SPECS
from ..request import open_session
from .flags import TIMEOUT


def survey(named: Sequence[str] | None) -> tuple[Signatures, dict[str, Description], dict[str, str]]:
    """The kernels, the backends that load, and the reason for each of the others. A named one must load."""
    if named:
        with open_session(named, 0, None, None, None, TIMEOUT) as session:
            return session.signatures, {target.label: target.description for target in session.targets}, {}
    loaded, absent = {}, {}
    with ExitStack() as stack:
        sessions = {}
        for name in installed_names():
            entry = built_in(name)
            if reason := missing_extra(name):
                absent[name] = f"unavailable: {reason}"
            elif entry and entry.framework:
                absent[name] = f"installed, but loaded only when named: phi-run list --backend {name}"
            else:
                sessions[name] = stack.enter_context(open_session([name], 0, None, None, None, TIMEOUT))
        for name, session in sessions.items():
            try:
                loaded[name] = session.targets[0].description
            except BackendUnavailable as error:
                absent[name] = f"unavailable: {error.reason}"
            except UsageError as error:
                absent[name] = str(error)
    # A backend that is merely installed does not hide a built-in kernel, though a specification that all have does.
    added = [each for description in loaded.values() for each in description.signatures]
    counts = Counter(each.name for each in added)
    signatures = Signatures(each for each in added if each.name not in SPECS or counts[each.name] == len(loaded))
    return signatures, {name: each.beside(signatures.added) for name, each in loaded.items()}, absent
