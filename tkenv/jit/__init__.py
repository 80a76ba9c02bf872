"""Compiling Python to machine code: kernels, the records that they work on, and the cache."""
