"""Kernels with one planted fault each. A docstring states the fault."""
