"""Experiments that take too long for a chapter. Run one with `python -m benchmarks.NAME`."""
