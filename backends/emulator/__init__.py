"""A GPU on the host: PTX, its memory, and a stand-in for the CUDA runtime."""
