import os
import signal

import pytest
from hypothesis import settings

SETTINGS = ("OPENAI_", "LANGSMITH_", "LANGCHAIN_", "TELEGRAM_", "TACTFUL_")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A run in the background ignores Ctrl-C, and so would the commands that the tests start and interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True, scope="session")
def no_outside_service():
    """Whatever the developer's shell names, no test reaches it by accident."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(SETTINGS) and not name.startswith("TACTFUL_TEST_"):
                patch.delenv(name)
        yield
