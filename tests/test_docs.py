"""Runs the docs' `console` blocks. UPDATE_DOCS=1 rewrites the outputs that no longer match.

A block that opens with ```yaml file=PATH or ```policy append=PATH is written there when its turn comes.
A page has one copy of examples/, and each of its `##` sections starts in that folder.
"""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

import pytest

from schedpolicy.commands.lint.rules import RULES
from support.command import EXAMPLES, PIPED, ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(?<=^```console\n).*?(?=^```$)", re.M | re.S)
FILE_OR_BLOCK = re.compile(rf"^```\w+ (file|append)=(\S+)\n(.*?)^```$|{BLOCK.pattern}|^## ", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


class Shell:
    """A plain `schedpolicy` command runs in this process, which is much quicker, and as if in a terminal."""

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
            result = run(*words[1:], columns=None if words[1] == "sweep" else 100)  # it would draw progress
            self.status = result.status
            return result.err + result.out
        environment = {**os.environ, **PIPED, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
        done = subprocess.run(["bash", "-c", command], capture_output=True, encoding="utf-8", env=environment)
        self.status = done.returncode
        return done.stderr + done.stdout


def matches(expected, actual):
    parts = (r"(?:.*\n)*" if text.strip() == "..." else re.escape(text) + r" *\n" for text in expected.splitlines())
    return re.fullmatch("".join(parts), actual) is not None


def shortened(actual, expected):
    """The new output, with `...` where the old one had it."""
    old, new, kept = expected.splitlines(True), actual.splitlines(True), []
    for _, start, end, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        gaps, lines = [index for index in range(start, end) if old[index].strip() == "..."], new[first:last]
        if gaps and (before := gaps[0] - start) + (after := end - gaps[-1] - 1) < len(lines):
            lines = [*lines[:before], "...\n", *lines[len(lines) - after :]]
        kept += lines
    return "".join(kept)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EXAMPLES, tmp_path / "examples"))


@each_page
def test_console_blocks(page, scratch):
    shell, text, top = Shell(), page.read_text(encoding="utf-8"), Path.cwd()

    def rerun(found):
        actual = "".join(f"{line.rstrip()}\n" for line in shell.output_of(found[1]).splitlines())
        return found[0] if matches(found[2], actual) else f"$ {found[1]}\n{shortened(actual, found[2])}"

    def take_turn(block):
        if block[0] == "## ":
            os.chdir(top)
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


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


@cache
def anchors_of(page):
    """As GitHub makes them. A heading that is repeated gets a number."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    names = Counter(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)
    return {f"{name}-{number}" if number else name for name, count in names.items() for number in range(count)}


def links_of(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose_of(page)))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in targets]


def sources():
    """The product's own files, which may name a page or give a diagnostic."""
    folders = (path for path in ROOT.iterdir() if (path / "__init__.py").exists() and path.name != "tests")
    return [*ROOT.glob("*.py"), *(file for folder in folders for file in folder.rglob("*.py"))]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_to_files_and_headings(page):
    links = links_of(page)
    assert [path for path, _ in links if not path.exists()] == []
    assert [f"{path.name}#{anchor}" for path, anchor in links if anchor and anchor not in anchors_of(path)] == []


def test_the_index_has_every_page():
    index = ROOT / "docs" / "README.md"
    assert set(PAGES) - {path for path, _ in links_of(index)} == {index}


def test_the_pages_that_the_code_names_exist():
    named = {path for file in sources() for path in re.findall(r"docs/[\w/-]+\.md", file.read_text(encoding="utf-8"))}
    assert named and [path for path in named if not (ROOT / path).exists()] == []


def test_generated_parts_are_current():
    for path, page in runpy.run_path(str(ROOT / "docs" / "generate.py"))["pages"]().items():
        assert path.read_text(encoding="utf-8") == page, "run `python docs/generate.py`"


def test_the_reference_has_every_code():
    """Only lint's codes have a registry, so the others are found where they are given."""
    text = "".join(file.read_text(encoding="utf-8") for file in sources())
    given = set(re.findall(r'(?:\bfail|Diagnostic|\.report)\(\s*"([a-z-]+)"', text))
    given |= {
        code
        for name in re.findall(r"(?:\bfail|Diagnostic)\(\s*([A-Z_]+),", text)
        for code in re.findall(rf'^{name} = "([a-z-]+)"', text, re.M)
    }
    others = prose_of(ROOT / "docs" / "reference" / "errors.md").split("## Other errors and warnings")[1]
    listed = set(re.findall(r"`([a-z-]+)`", "".join(re.findall(r"^\|[^|]*", others, re.M))))
    assert given - listed - RULES.keys() == set()
    assert [code for code in listed if f'"{code}"' not in text] == []


@pytest.mark.parametrize("count", [1, 2, 3])
def test_the_python_examples(count, scratch):
    """Each goes on from those before it."""
    page = (ROOT / "docs" / "reference" / "commands.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", page, re.S)
    assert len(blocks) == 3
    if "to_frame" in (code := "".join(blocks[:count])):
        pytest.importorskip("pandas")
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


def test_an_update_keeps_the_wildcards():
    assert shortened("A\nb\nc\nd\ne\nf\n", "a\n...\nd\n...\n") == "A\n...\nd\n...\n"
