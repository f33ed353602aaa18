"""Benchmarks: `python -m benchmarks CORPORA`."""
