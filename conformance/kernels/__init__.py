"""The built-in specifications. Each module of this folder is one family, whose written cases have its name too."""

from pathlib import Path

from ..spec.catalogue import catalogue

SPECS = catalogue(__name__, Path(__file__).parent)
