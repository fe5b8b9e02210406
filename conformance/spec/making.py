"""Inputs that only another kernel makes, such as packed weights, and whose form is so the backend's own business."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .definition import Definition
from .domains import Arguments, Domain


@dataclass(frozen=True)
class MadeBy(Domain):
    """The input is this `output` of the kernel `maker`. `fold` draws it in PHI's form, in which the reference takes it.

    A backend that has the maker, and another form, is handed what its own maker returns.
    """

    maker: Definition
    output: str
    #: PHI's form says nothing, as a generator's state does not. So the backend's maker is always asked.
    opaque = False

    def source(self, array: np.ndarray, arguments: Arguments) -> Mapping[str, Any] | None:
        """Arguments from which the maker makes what this input of the reader stands for, or None if none do."""
        raise NotImplementedError

    def disagreement(self, arguments: Arguments, made: Mapping[str, Any], outputs: Mapping[str, Any]) -> str | None:
        """What is wrong between the maker's outputs and the reader's, which the reader's own claims cannot know."""
        return None

    def binding(self, given: Arguments) -> bool:
        """Whether every backend must make PHI's form of these arguments of the maker."""
        return False

    def probe(self, reader: Definition, given: Arguments, made: Mapping[str, Any]) -> Mapping[str, Any] | None:
        """The other arguments with which this reader lays bare what the maker made, or None if it cannot."""
        return None

    def revealed(self, given: Arguments, outputs: Mapping[str, Any]) -> np.ndarray:
        """What the maker made, in PHI's form, from the outputs of that probe."""
        raise NotImplementedError


def made_inputs(spec: Definition) -> list[tuple[str, MadeBy]]:
    return [(name, each) for name, each in spec.domains.items() if isinstance(each, MadeBy)]


def unsaved(spec: Definition) -> Definition:
    """A gradient whose inputs are all drawn, since it takes too little of its forward kernel's to compute any."""
    return replace(spec, saved={})
