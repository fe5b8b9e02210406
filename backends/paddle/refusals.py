"""Paddle's errors, as the protocol's. PHI starts each message with its error code in brackets."""

import re
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from ..errors import InvalidArgument, Unimplemented, Unsupported

P = ParamSpec("P")
R = TypeVar("R")

_CODE = re.compile(r"\((\w+)\) ")
_MISSING_KERNEL = re.compile(r"kernel `(\w+)` is not registered")
_ERRORS: dict[str, type[Exception]] = {
    "InvalidArgument": InvalidArgument,
    "OutOfRange": InvalidArgument,
    "PreconditionNotMet": InvalidArgument,
    "Unimplemented": Unimplemented,
    # Not PHI's, but that of the stubs in a CUDA file's library.
    "Unsupported": Unsupported,
}


class MissingKernel(Unsupported):
    """The call needs a kernel that is not registered for this device and dtype."""


def translated(function: Callable[P, R]) -> Callable[P, R]:
    """`function`, raising the protocol's error for each refusal. Any other error stays as it is, and is a failure."""

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return function(*args, **kwargs)
        except (ValueError, IndexError, RuntimeError) as error:
            code = _CODE.match(text := str(error))
            if code and code[1] == "NotFound" and (missing := _MISSING_KERNEL.search(text)):
                raise MissingKernel(f"Paddle has no {missing[1]} kernel for this device and dtype") from None
            if code and code[1] in _ERRORS:
                raise _ERRORS[code[1]](" ".join(text[code.end() :].split())) from None
            raise

    return call
