"""Reads a message into signals, locally, with no model call."""
