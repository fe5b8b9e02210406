"""The groups of dtypes in which PHI registers many of its kernels."""

from ..language import *

WIDE = (*REAL, "int16", "int32", "int64")
SMALL = ("int8", "uint8", "bool")
EVERY = WIDE + SMALL + COMPLEX + HALF
UNSIGNED = ("uint16", "uint32", "uint64")
