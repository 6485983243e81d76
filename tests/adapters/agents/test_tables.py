"""`[agents.NAME]` as people write it."""

from pathlib import Path

import pytest

from hustings.bot.app.config.settings import load_settings
from hustings.bot.core.refusals import SetupError
from hustings.bot.engine.ports import Agent


def load(lines, name="Coder"):
    Path("hustings.toml").write_text(f"[agents.{name}]\n{lines}\n")
    return load_settings({}, Path(".env")).agents.named[name.casefold()]


@pytest.mark.parametrize(
    "written", ['["run", "--as", "a b", "$HOME"]', "\"run --as 'a b' $HOME\"", "['run --as \"a b\" $HOME']"]
)
def test_a_command_is_a_list_or_a_line(written):
    assert load(f"command = {written}").launch.command == ("run", "--as", "a b", "$HOME")


def test_files_are_found_from_the_folder_of_the_table(tmp_path):
    for name in ("agent.py", "acp"):
        Path(name).touch()
    command = load('command = "venv/bin/python agent.py acp ~/notes"').launch.command
    assert command == (f"{tmp_path}/venv/bin/python", f"{tmp_path}/agent.py", "acp", f"{Path.home()}/notes")


def test_ids_are_numbers_or_text():
    named = load('chats = [-100, "Discord: 5", "１２，13"]\napprovers = 42\nstrangers = true')
    assert named.agent == Agent("coder", ("-100", "discord:5", "12", "13"), ("42",), True)


@pytest.mark.parametrize(
    ("lines", "named"),
    [
        ('chats = ["*"]', r"\* are not taken"),
        ('approvers = ["@ann"]', "approvers must be a list of ids"),
        ("chats = [true]", "chats must be a list of ids"),
        ('command = "a | b"', "no shell runs it"),
        ('command = "KEY=s3cret a"', "name variables under env"),
        ('command = "a \'b"', "every quote closed"),
        ("command = []", "a program and its arguments"),
        ('command = " "', "a program and its arguments"),
        ('env = { KEY = "s3cret" }', "Their values go in .env"),
        ('env = ["sk-s3cret"]', "Their values go in .env"),
        ('strangers = "maybe"', "true or false"),
        ("chat = [1]", "Did you mean chats"),
        ("[agents.CODER]", "Rename Coder or CODER"),
        ('[agents."a,b"]', "letters, digits"),
    ],
)
def test_a_fault_is_named_and_no_secret_is(lines, named):
    with pytest.raises(SetupError, match=named) as caught:
        load(lines)
    assert "s3cret" not in str(caught.value)
