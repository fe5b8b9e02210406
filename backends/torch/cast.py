"""Conversion between dtypes."""

import torch

from .counterparts import Counterparts

COUNTERPARTS: Counterparts = {
    "cast": lambda x, to: (x if to == "bool" or "complex" in to else x.real).to(getattr(torch, to)),
}
