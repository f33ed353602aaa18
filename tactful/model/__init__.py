"""The language model: what it is asked, and how."""

from tactful.model.calls import Answer, Asking, Model

__all__ = ["Answer", "Asking", "Model"]
