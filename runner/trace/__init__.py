"""Traces: the kernels that a Paddle program launches, as cases. The traced process imports `inside` alone."""
