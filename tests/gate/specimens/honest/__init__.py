"""Right kernels, written as small steps so that a fault or a variant overrides just one."""
