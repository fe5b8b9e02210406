"""The suites against which a device is measured when the request names none."""

from ...backends.names import is_paddle_device
from ...conformance.inputs.scope import ALL, Scope, Suite, shipped_suites
from ...conformance.inputs.suite import Selection
from ..workers.session import Session


def unnamed_suites(session: Session, scope: Scope, selection: Selection) -> dict[str, dict[str, str]]:
    """For the Environment. Such a run checks all that the device registers, so the rest of a suite is missing."""
    devices = [target for target in session.targets if is_paddle_device(target.flag)]
    if not (devices and scope.default) or selection.cases or selection.tags:
        return {}
    having = {dtype for target in devices for _, dtype in target.description.kernels}
    shown, signatures = selection.dtypes or having, session.signatures
    dtypes = {name: " ".join(each for each in signatures[name].dtypes if each in shown) for name in signatures}
    return {
        suite.name: {name: dtypes[name] for name in sorted(suite.kernels) if dtypes.get(name)}
        for suite in (*shipped_suites().values(), Suite(ALL, frozenset(signatures)))
    }
