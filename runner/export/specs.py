"""The specifications of an export. No kernel is called, so a backend's file is loaded here, and not in a worker."""

from dataclasses import dataclass

from ...backends.discovery import load_backend
from ...backends.protocol import Backend
from ...conformance.execute.loading import check_backend, describe, specs_for
from ...conformance.inputs.design.covering import design
from ...conformance.inputs.suite import Signatures
from ...conformance.spec.catalogue import Catalogue
from ..workers.process import cores

#: The backend's name in results, unless the user gives one.
BOARD = "board"


@dataclass(frozen=True)
class Specs:
    definitions: Catalogue
    signatures: Signatures
    #: The kernels that the file registers.
    registered: frozenset[str]


def load_specs(flag: str | None) -> Specs:
    backend = load_backend(flag) if flag else Backend(BOARD)
    specs = specs_for(backend)
    check_backend(backend, specs)
    described = describe(backend, specs)
    signatures = Signatures(described.signatures, lambda name: design(specs[name]), cores())
    return Specs(specs, signatures, frozenset(kernel for kernel, _ in described.kernels))
