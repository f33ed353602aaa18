import json
from pathlib import Path

import pytest

from tactful.errors import TactfulError
from tactful.logs import read_log


@pytest.fixture
def samples():
    return Path(__file__).parent / "samples"


@pytest.fixture
def sample_text(samples):
    return lambda name: (samples / name).read_text(encoding="utf-8")


@pytest.fixture
def read(tmp_path):
    """Read text, bytes or a list of JSON Lines records from a file whose name says nothing of its format."""

    def read(content, name="log", **options):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_log(path, **options))

    return read


@pytest.fixture
def refusal(read):
    def refusal(content, **options):
        with pytest.raises(TactfulError) as caught:
            read(content, **options)
        return str(caught.value)

    return refusal
