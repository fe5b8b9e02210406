"""Compilers, their cache, and the CUDA runtime: what backends in C++ and CUDA are built and run with."""
