"""Reads a message into signals, locally, with no model call."""

from tactful.reading.reader import Reader

__all__ = ["Reader"]
