"""Runs `schedpolicy` in this process, as if its output were piped."""

import io
import json
import os
import re
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from unittest.mock import patch

from jsonschema import Draft202012Validator

from schedpolicy.cli import main

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
PIPED = {"FORCE_COLOR": "", "TTY_COMPATIBLE": "0"}


@dataclass
class Result:
    status: int
    out: str
    err: str


def run(*arguments, stdin="", columns=None):
    """With `columns`, the output is laid out for a terminal of that width, without styles."""
    out, err = io.StringIO(), io.StringIO()
    environment = {"TTY_COMPATIBLE": "1", "TERM": "xterm", "COLUMNS": str(columns)} if columns else PIPED
    with (
        patch.object(sys, "argv", ["schedpolicy", *map(str, arguments)]),
        patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()))),
        patch.dict(os.environ, environment),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            status = main() or 0
        except SystemExit as stop:
            status = stop.code
    return Result(
        status, *(re.sub(r"\x1b\[[\d;]*m", "", s.getvalue()) if columns else s.getvalue() for s in (out, err))
    )


def document(command, *arguments, **options):
    """What the command prints with `-o json`, checked against its schema."""
    result = run(command, *arguments, "-o", "json", **options)
    assert result.status in (0, 1), result.err
    found = json.loads(result.out)
    validator(command).validate(found)
    return found


@cache
def validator(command):
    schema = json.loads((ROOT / "schemas" / "output.json").read_text())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator({"$defs": schema["$defs"], "$ref": f"#/$defs/{command}"})
