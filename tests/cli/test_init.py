import re
import subprocess
import sys
import tomllib

import pytest

from tactful import Persona


def tactful(*args):
    command = [sys.executable, "-X", "importtime", "-c", "from tactful.cli import main; main()", *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("role", ["member", "coach"])
def test_the_file_is_valid_as_written_and_with_every_key_uncommented(tmp_path, role):
    file = tmp_path / "p.toml"
    assert tactful("init", file, "--name", 'Мира "M"', "--role", role).returncode == 0
    assert Persona.load(file) == Persona(name='Мира "M"', role=role)
    keys = tomllib.loads(re.sub(r"^# (?=[\w.]+ = )", "", file.read_text(encoding="utf-8"), flags=re.MULTILINE))
    assert Persona.of(keys).model_fields_set == set(Persona.model_fields)


def test_it_never_overwrites(tmp_path):
    file = tmp_path / "p.toml"
    file.write_text("mine")
    done = tactful("init", file)
    assert (done.returncode, file.read_text()) == (1, "mine")
    assert "File exists" in done.stderr
    assert "Traceback" not in done.stderr


def test_help_imports_nothing_heavy():
    done = tactful("--help")
    assert "replay" in done.stdout
    assert not re.search(r"\| +(langgraph|langchain_core|numpy|pydantic|aiogram)$", done.stderr, re.MULTILINE)
