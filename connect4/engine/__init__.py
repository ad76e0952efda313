"""The firmware's search under Numba, and the solver that is built on it."""
