"""The parts of telling who a message is meant for. `tactful.reading.address` puts them together."""
