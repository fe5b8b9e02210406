"""`phi`, `phi:DEVICE`, `FILE.cc` and `FILE.so`: compiled PHI kernels, called through the registry."""

from ..protocol import Backend


def load(variant: str) -> Backend:
    # Imported late, so that a parent process can read `sanitizers` without waiting for Paddle.
    from .loading import load_stock

    return load_stock(variant)
