"""The rules of tact, as tables and pure functions over the memory."""
