"""Rebuilds the weights of the local reading: `python -m training CORPORA [PART ...]`."""
