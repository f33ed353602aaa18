"""Measures the local reading beside keyword rules: `python -m evals CORPORA [TASK ...]`."""
