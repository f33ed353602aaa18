import json
import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
from rich.cells import cell_len

from tactful.cli import main
from tactful.cli.replay import LONG_LOG_EVENTS
from tactful.logs import read_log
from tests.support.server import MockServer, Reply

EXAMPLES = Path(__file__).parents[2] / "examples"
EXPORTS = sorted(path for path in Path(__file__).parents[1].glob("logs/samples/*") if path.suffix != ".md")
HIKERS = (EXAMPLES / "hikers.en.jsonl", "--persona", EXAMPLES / "personas/member.toml")
QUESTION = {"author": "ann", "text": "Tactful, where is the hut?"}
CHATTER = {"author": "ben", "text": "ann, hello"}


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Runs the command in this process, in an empty folder, at 80 columns."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")

    def run_(*arguments):
        monkeypatch.setattr(sys, "argv", ["tactful", "replay", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(code=ended.value.code, out=out, err=err)

    return run_


@pytest.fixture
def log(tmp_path):
    def write(*lines):
        (path := tmp_path / "log.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines))
        return path

    return write


@pytest.fixture
def long_log(log):
    return log(QUESTION, *[CHATTER] * LONG_LOG_EVENTS)


@pytest.fixture
def server(monkeypatch):
    with MockServer() as mock:
        monkeypatch.setenv("OPENAI_BASE_URL", mock.url)
        yield mock


def started(*arguments, **streams):
    command = [sys.executable, "-c", "from tactful.cli import main; main()", "replay", *map(str, arguments)]
    return subprocess.Popen(command, text=True, env=os.environ | {"TERM": "xterm"}, **streams)


def on_a_terminal(*arguments, typed):
    """The exit code, what the terminal showed, and stdout, which goes to a file."""
    ours, theirs = pty.openpty()
    with Path("stdout").open("w") as out:
        process = started(*arguments, stdin=theirs, stderr=theirs, stdout=out)
    os.close(theirs)
    os.write(ours, typed.encode())
    shown = b""
    with suppress(OSError):
        while part := os.read(ours, 4096):
            shown += part
    os.close(ours)
    return process.wait(), shown.decode(), Path("stdout").read_text()


def test_the_table_fits_80_columns_and_ends_with_a_summary(run):
    done = run(*HIKERS)
    assert (done.code, done.err) == (0, "")
    assert "03:10:00  defer        nora: @mira_bot where do we meet on Saturday?\n" in done.out
    assert "04:00:30  ↳ reply      Mira: (answers nora as the " in done.out
    assert "34 messages from 5 people, 6 Mar 2026" in done.out
    assert "none named; one would take about" in done.out
    assert max(map(cell_len, done.out.splitlines())) <= 80


def test_with_json_stdout_holds_only_rows(run):
    done = run(*HIKERS, "--json", "--report", "out.html")
    assert [json.loads(line)["id"] for line in done.out.splitlines()] == [str(n) for n in range(1, 35)]
    assert "34 messages" in done.err
    assert "The report is in out.html" in done.err


def test_a_report_takes_the_place_of_the_table_and_of_an_older_report(run, tmp_path):
    Path("out.html").write_text("old")
    Path("out.html").chmod(0o600)
    done = run(*HIKERS, "--report", "out.html")
    assert "34 messages" in done.out
    assert "where do we meet" not in done.out
    assert "where do we meet" in Path("out.html").read_text(encoding="utf-8")
    assert Path("out.html").stat().st_mode & 0o777 == 0o600
    assert [path.name for path in tmp_path.iterdir()] == ["out.html"]


@pytest.mark.parametrize("export", EXPORTS, ids=lambda path: path.name)
def test_every_kind_of_export_replays_into_a_report(run, export):
    done = run(export, "--json", "--report", "out.html")
    assert done.code == 0
    assert len(done.out.splitlines()) == len(read_log(export))


def test_members_text_stays_text(run, log):
    text = "[red]a[/] :smile: \x1b[2J\x9b\u202e\r\n12:00:00  respond " + "漢😀" * 60
    out = run(log({"author": "[/b]\x1b]0;x\x07", "chat": "[/]\x1b[1m\n", "text": text})).out
    assert "[red]a[/] :smile:" in out
    assert not set(out) & set("\x1b\x07\x9b\u202e\r")
    assert "\n12:00:00  respond" not in out
    assert max(map(cell_len, out.splitlines())) <= 80


def test_as_seats_the_persona_in_a_members_place(run, log):
    path = log({"author": "Anna Berg", "text": "hi"}, {"author": "ben", "text": "Anna, where is the hut?"})
    own, asked = map(json.loads, run(path, "--as", "anna", "--json").out.splitlines())
    assert own["own"]
    assert asked["sent"]["kind"] == "reply"


def test_dates_settles_day_against_month(run):
    Path("chat.txt").write_text("01/02/2026, 10:00 - Ann: hello\n")
    assert "--dates dmy" in run("chat.txt").code
    assert "1 Feb 2026" in run("chat.txt", "--dates", "dmy").out
    assert "2 Jan 2026" in run("chat.txt", "--dates", "mdy").out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.json"], "missing.json"),
        (["log.jsonl", "--as", "zed"], "nobody in the log is called 'zed'"),
        (["log.jsonl", "--dates", "dym"], "--dates: 'dym' is not valid"),
        (["log.jsonl", "--persona", "missing.toml"], "missing.toml"),
        (["log.jsonl", "--model", "some"], "needs OPENAI_API_KEY"),
        (["log.jsonl", "--report", "missing/out.html"], "cannot write missing/out.html: No such file"),
        (["log.jsonl", "--report", "log.jsonl/out.html"], "cannot write"),
        (["log.jsonl", "--report", "x" * 300], "cannot write"),
        (["log.jsonl", "--report", "."], "is not a file"),
        (["log.jsonl", "--report", "pipe"], "is not a file"),
        (["log.jsonl", "--report", "log.jsonl"], "would overwrite the log"),
        (["log.jsonl", "--report", "link.html"], "would overwrite the log"),
        ([".", "--report", "log.jsonl"], "would overwrite the log"),
        (["log.jsonl", "--persona", "me.toml", "--report", "me.toml"], "would overwrite the persona"),
    ],
)
def test_bad_input_gives_one_message_before_any_work(run, log, tmp_path, arguments, cause):
    Path("link.html").symlink_to(log(QUESTION))
    Path("me.toml").write_text('name = "Mira"')
    os.mkfifo("pipe")
    before = {path: path.is_file() and path.read_text() for path in tmp_path.iterdir()}
    done = run(*arguments, "--json")
    assert done.code.startswith("error: ")
    assert cause in done.code
    assert done.out == ""
    assert {path: path.is_file() and path.read_text() for path in tmp_path.iterdir()} == before


def test_a_short_log_uses_the_model_without_asking(run, log, server):
    done = run(log(QUESTION), "--model", "mock")
    assert "Here is my answer." in done.out
    assert f"{110 * len(server.requests)} tokens (mock)" in done.out


def test_failed_calls_are_in_the_summary(run, log, server):
    server.replies.extend([Reply(status=401)] * 10)
    assert "on 1 message: reply failed: the server refused" in run(log(QUESTION), "--model", "mock").out


def test_with_no_terminal_a_long_log_needs_yes(run, long_log, server):
    refused = run(long_log, "--model", "mock", "--json")
    assert "add --yes" in refused.code
    assert "this will take roughly" in refused.err
    assert (refused.out, server.requests) == ("", [])
    agreed = run(long_log, "--model", "mock", "--json", "--yes")
    assert f"roughly {len(server.requests)} call" in agreed.err
    assert "Replaying" not in agreed.err


def test_on_a_terminal_it_asks_and_takes_no_for_an_answer(run, long_log, server):
    code, shown, out = on_a_terminal(long_log, "--model", "mock", typed="\n")
    assert (code, out, server.requests) == (1, "", [])
    assert "Go on? [y/N] Nothing was sent" in shown


def test_on_a_terminal_a_long_log_has_a_progress_bar(run, long_log, server):
    code, shown, out = on_a_terminal(long_log, "--model", "mock", "--json", typed="y\n")
    assert code == 0
    assert server.requests
    assert "Replaying" in shown
    assert len([json.loads(line) for line in out.splitlines()]) == LONG_LOG_EVENTS + 1


@pytest.mark.parametrize("flags", [["--json"], []])
def test_a_closed_pipe_ends_it_quietly(log, flags):
    process = started(log(QUESTION), *flags, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.close()
    assert process.communicate()[1] == ""


def test_ctrl_c_ends_it_quietly_and_keeps_the_old_report(long_log, tmp_path):
    (report := tmp_path / "out.html").write_text("old")
    process = started(long_log, "--json", "--report", report, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.readline()  # The rest cannot fit in the pipe, so it is still running.
    process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == ("", 130)
    assert report.read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2


def test_help_does_not_wait_for_the_graph():
    probe = "import sys, tactful.cli; sys.exit(bool({'langgraph', 'tactful.logs'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", probe]).returncode == 0
