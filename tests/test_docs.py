"""Runs the docs' `console` blocks. UPDATE_DOCS=1 rewrites the outputs that no longer match.

A block that opens with ```yaml file=PATH or ```policy append=PATH is written there when its turn comes.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.command import EXAMPLES, PIPED, ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?<=^```console\n).*?(?=^```$)", re.M | re.S)
FILE_OR_BLOCK = re.compile(rf"^```\w+ (file|append)=(\S+)\n(.*?)^```$|{BLOCK.pattern}", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


class Shell:
    """A plain `schedpolicy` command runs in this process, which is much quicker."""

    status = 0

    def output_of(self, command):
        command = command.replace("\\\n", "")
        words = shlex.split(command, comments=True)
        unquoted = re.sub(r"'[^']*'|\"[^\"$`]*\"", "", command)
        if command == "echo $?":
            return f"{self.status}\n"
        if words[0] == "cd":
            os.chdir(words[1])
            return ""
        if words[0] == "schedpolicy" and not re.search(r"[|&;<>$`*]", unquoted):
            result = run(*words[1:])
            self.status = result.status
            return result.err + result.out
        environment = {**os.environ, **PIPED, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
        done = subprocess.run(["bash", "-c", command], capture_output=True, encoding="utf-8", env=environment)
        self.status = done.returncode
        return done.stderr + done.stdout


def matches(expected, actual):
    parts = (r"(?:.*\n)*" if text.strip() == "..." else re.escape(text) + r" *\n" for text in expected.splitlines())
    return re.fullmatch("".join(parts), actual) is not None


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EXAMPLES, tmp_path / "examples"))


@each_page
def test_console_blocks(page, scratch):
    shell, text = Shell(), page.read_text(encoding="utf-8")

    def rerun(found):
        actual = "".join(f"{line.rstrip()}\n" for line in shell.output_of(found[1]).splitlines())
        return found[0] if matches(found[2], actual) else f"$ {found[1]}\n{actual}"

    def take_turn(block):
        if not block[1]:
            return COMMAND.sub(rerun, block[0])
        with open(block[2], "w" if block[1] == "file" else "a", encoding="utf-8") as file:
            file.write(block[3])
        return block[0]

    assert all(block.startswith("$ ") for block in BLOCK.findall(text))
    fresh = FILE_OR_BLOCK.sub(take_turn, text)
    if os.environ.get("UPDATE_DOCS"):
        page.write_text(fresh, encoding="utf-8")
    else:
        assert fresh == text


@each_page
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_python_example(scratch):
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "commands.md").read_text(encoding="utf-8"), re.S)
    exec(code, {})


@pytest.mark.parametrize(
    ("expected", "holds"),
    [
        ("a\nb\nc\n", True),
        ("a\n...\n", True),
        ("...\nb\n...\n", True),
        ("a\nb\n", False),
        ("...\nb\n", False),
        ("", False),
    ],
)
def test_wildcards(expected, holds):
    assert matches(expected, "a\nb\nc\n") == holds
