"""Rewrites the generated parts of the manual. Run it as `python docs/generate.py`.

A part lies between `<!-- generated: NAME -->` and `<!-- end -->`, and the function NAME writes it.
"""

import json
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

from prometheus_client.metrics import MetricWrapperBase
from typer.main import get_command

from schedpolicy.cli import application
from schedpolicy.cluster.kinds.registry import ENVIRONMENT, LISTED
from schedpolicy.cluster.sources import archives, live
from schedpolicy.cluster.sources.files import LARGEST_DUMP
from schedpolicy.cluster.sources.installations import USUAL
from schedpolicy.cluster.sources.yaml_items import MOST_ALIASED_BYTES
from schedpolicy.cluster.workloads.expander import MOST_REPLICAS
from schedpolicy.commands.lint.rules import RULES
from schedpolicy.commands.replay.event_loop import MOST_REPORTS
from schedpolicy.commands.serve.listener import LARGEST_REQUEST
from schedpolicy.commands.serve.telemetry import Telemetry
from schedpolicy.commands.simulate.scenario import MOST_COPIES
from schedpolicy.commands.sweep.grid import MOST_RUNS
from schedpolicy.console.options import MOST_SEEDS
from schedpolicy.core.diagnostics import quoted
from schedpolicy.core.documents.errors import DEEPEST_NESTING
from schedpolicy.core.documents.reader import MOST_ALIASED_VALUES
from schedpolicy.core.files import LARGEST_SOURCE, LARGEST_STREAM
from schedpolicy.core.quantities import LARGEST_EXPONENT
from schedpolicy.dsl.blocks import BlockKind, Key, block_kinds
from schedpolicy.dsl.checker.expressions import MOST_TERMS
from schedpolicy.dsl.checker.functions import FUNCTIONS
from schedpolicy.dsl.environment import VARIABLES
from schedpolicy.dsl.linker.document import LARGEST_POLICY
from schedpolicy.dsl.linker.resolver import MOST_FILES
from schedpolicy.dsl.syntax import parser
from schedpolicy.dsl.terms.simplifier import LARGEST_EXPANSION
from schedpolicy.dsl.terms.term import DEEPEST_TERM, LARGEST_LITERAL
from schedpolicy.dsl.terms.types import Field, spell
from schedpolicy.engine.columns.limits import MOST_ITEMS, MOST_STEPS
from schedpolicy.inputs.data.csv_table import MOST_TITLE_LINES
from schedpolicy.inputs.data.documents import LARGEST_INPUT
from schedpolicy.inputs.data.prometheus import SECONDS as QUERY_SECONDS

DOCS = Path(__file__).parent
COMMANDS = get_command(application()).commands
OUTPUT = json.loads((DOCS.parent / "schemas" / "output.json").read_text(encoding="utf-8"))["$defs"]
_PART = re.compile(r"(?<=<!-- generated: )(\w+) -->\n.*?(?=<!-- end -->)", re.S)
_LINTED = {"P": "policies", "C": "configs", "W": "workloads", "S": "policies and configs, given a cluster"}

Schema = Mapping[str, Any]


def pages() -> dict[Path, str]:
    """Each page as it should read."""
    parts = (cluster_role, dump_command, commands, options, json_keys, facts, lint_rules, limits, serve_metrics)
    written = {part.__name__: part() for part in parts}
    return {
        path: _PART.sub(lambda found: f"{found[1]} -->\n{written[found[1]]}\n\n", path.read_text(encoding="utf-8"))
        for path in DOCS.rglob("*.md")
    }


def cluster_role() -> str:
    rules = ""
    for group in dict.fromkeys(kind.group for kind in LISTED.values()):
        plurals = ", ".join(kind.plural for kind in LISTED.values() if kind.group == group)
        resources = textwrap.fill(f"    resources: [{plurals}]", 100, subsequent_indent=" " * 16)
        rules += f'  - apiGroups: ["{group}"]\n{resources}\n    verbs: [list]\n'
    names = ", ".join(each.config_map.partition("/")[2] for each in USUAL.values())
    rules += f'  - apiGroups: [""]\n    resources: [configmaps]\n    resourceNames: [{names}]\n    verbs: [get]\n'
    head = "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: {name: schedpolicy-reader}"
    return f"```yaml\n{head}\nrules:\n{rules}```"


def dump_command() -> str:
    """For the kinds that every cluster serves, since one that it lacks would fail the command."""
    stable = (kind for kind in LISTED.values() if re.fullmatch(r"v\d+", kind.version))
    own = (kind for kind in stable if re.fullmatch(r"\w*|.*\.k8s\.io", kind.group) and not kind.measure)
    own = (kind for kind in own if kind.group != "resource.k8s.io")  # served only from 1.34, and in part from 1.37
    lines = textwrap.wrap(", ".join(kind.plural for kind in own), 100)
    kinds = "\\\n".join(line.replace(" ", "") for line in lines)
    return f"```sh\nkubectl get {kinds} -A -o json > cluster.json\n```"


def commands() -> str:
    rows = []
    for name, command in COMMANDS.items():
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        words = [each.metavar.strip("[].") + "..." * (each.nargs < 0) for each in arguments]
        usage = [word if each.required else f"[{word}]" for word, each in zip(words, arguments, strict=True)]
        meanings = " ".join(each.help for each in arguments)
        rows.append((f"`{' '.join([name, *usage])}`", " ".join(command.help.split()), meanings))
    return _table(("Command", "Use it to", "Its argument"), rows)


def options() -> str:
    """An option that several commands have stands once, or once for each of its meanings."""
    users: dict[str, dict[tuple[str, str], list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, command in COMMANDS.items():
        for each in command.params:
            if each.param_type_name == "option":
                value = "|".join(getattr(each.type, "choices", ())) or each.metavar or ""
                usage = f"{', '.join(sorted(each.opts, key=len))} {value}".strip()
                default = f" Default: {each.default}." if each.default not in (None, ()) and not each.is_flag else ""
                users[max(each.opts, key=len)][usage, each.help + " Required." * each.required + default].append(name)
    rows = []
    for _, meanings in sorted(users.items()):
        said: set[str] = set()
        for (usage, meaning), names in meanings.items():
            sentences = re.split(r"(?<=\.) ", meaning)
            own = [sentence for sentence in sentences if sentence not in said]
            rows.append((f"`{usage}`", " ".join(["The same."] * (sentences[0] in said) + own), ", ".join(names)))
            said.update(sentences)
    return _table(("Option", "Meaning", "Commands"), rows)


def json_keys() -> str:
    outlines: dict[bool, list[str]] = {True: [], False: []}
    for name in sorted(filter(_is_object, OUTPUT)):
        for form in OUTPUT[name].get("oneOf", [OUTPUT[name]]):
            title = name if name in COMMANDS else f"<{name}>"
            outlines[name in COMMANDS].append("\n".join([_noted(title, form), *_outline(form, "  ")]))
    own, shared = ("```text\n" + "\n\n".join(outlines[each]) + "\n```" for each in (True, False))
    return f"### Each command's document\n\n{own}\n\n### Shared objects\n\n{shared}"


def facts() -> str:
    sections = ["## Blocks"]
    for name, kind in block_kinds().items():
        sections += _block(name, kind)
    sections += ["## Variables", _fields("Variable", VARIABLES), "## Fields"]
    for name, fields in ENVIRONMENT.entities.items():
        sections += [f"### {name}", _fields("Field", fields)]
    sections.append("## Records")
    for record in ENVIRONMENT.records.values():
        sections += [f"### {record.name}", _fields("Field", dict(record.fields))]
    functions = [(f"`{function.usage}`", function.doc) for function in FUNCTIONS.values()]
    return "\n\n".join([*sections, "## Functions", _table(("Function", "Gives"), functions)])


def lint_rules() -> str:
    """A rule that has a section of its own is only linked to."""
    sections = re.findall(r"^### (.*)", (DOCS / "reference" / "errors.md").read_text(encoding="utf-8"), re.M)
    cells: dict[str, dict[str, list[str]]] = defaultdict(lambda: {"error": [], "warning": []})
    for id, rule in sorted(RULES.items(), key=lambda item: (-len(item[1].on), item[1].on, item[0])):
        cells[rule.on][rule.level].append(f"[`{id}`](#{id})" if id in sections else f"`{id}` ({rule.summary})")
    rows = [(", ".join(_LINTED[each] for each in on), *map(", ".join, ids.values())) for on, ids in cells.items()]
    return _table(("In", "Errors", "Warnings"), rows)


def limits() -> str:
    most = {
        "A dump, manifest or archive, after decompression": _size(LARGEST_DUMP),
        "What comes through a pipe, before decompression": _size(LARGEST_STREAM),
        f"Expansion of a gzip file, once past {_size(archives.FREE_EXPANSION)}": f"{archives.MOST_EXPANSION} times",
        "Files in an archive": archives.MOST_MEMBERS,
        "Levels of nesting in a file": DEEPEST_NESTING,
        "Expansion of YAML aliases in a dump or manifest": _size(MOST_ALIASED_BYTES),
        "Expansion of YAML aliases in a policy or config": f"{MOST_ALIASED_VALUES:,} values",
        "The exponent of a quantity": LARGEST_EXPONENT,
        "A kubectl call for the server's version or resources": f"{live.LOGIN_SECONDS // 60} minutes",
        "A kubectl call that lists objects": f"{live.LISTING_SECONDS // 60} minutes",
        "Replicas of all workloads together": MOST_REPLICAS,
        "Nodes added with `--add-nodes`": MOST_COPIES,
        "`--seeds`": MOST_SEEDS,
        "Runs of a sweep": MOST_RUNS,
        "Reports in a replay": MOST_REPORTS,
        "An input's file, or the answer to its query": _size(LARGEST_INPUT),
        "A query of an input": f"{QUERY_SECONDS // 60} minutes",
        "Lines above the header of an input's CSV": MOST_TITLE_LINES - 1,
        "A request to `serve`": _size(LARGEST_REQUEST),
        "A file given to `-p`": _size(LARGEST_SOURCE),
        "Characters in a policy file": LARGEST_POLICY,
        "Files in a policy": MOST_FILES,
        "Nesting of an expression, where each operator of a chain counts": parser.DEEPEST_NESTING,
        "Nesting of an expression with its definitions written out": DEEPEST_TERM,
        "Parts of a policy's expressions, with each distinct call written out": MOST_TERMS,
        "The same, with loops over constant lists written out": LARGEST_EXPANSION,
        "Parts of a list, map or type, written out": LARGEST_LITERAL,
        "Items in the lists that one evaluation of an expression holds at once": MOST_ITEMS,
        "Steps of the nested loops of one expression, for one pod": MOST_STEPS,
    }
    rows = [(what, f"{limit:,}" if isinstance(limit, int) else limit) for what, limit in most.items()]
    return _table(("What", "At most"), rows)


def serve_metrics() -> str:
    rows = []
    for metric in (each for each in vars(Telemetry()).values() if isinstance(each, MetricWrapperBase)):
        [family] = metric.describe()
        name = family.name + "_total" * (family.type == "counter")
        rows.append((f"`{name}`", family.type, quoted(metric._labelnames), family.documentation))
    return _table(("Metric", "Type", "Labels", "Meaning"), rows)


def _size(count: int) -> str:
    return f"{count / 2**30:g} GiB" if count >= 2**30 else f"{count / 2**20:g} MiB"


def _is_object(name: str) -> bool:
    return bool({"properties", "oneOf"} & OUTPUT.get(name, {}).keys())


def _outline(schema: Schema, indent: str) -> Iterator[str]:
    """Keys with nothing to say of them share a line."""
    keys = schema.get("properties", {})
    for is_plain, names in groupby(keys, key=lambda key: not _holds(keys[key]) and "description" not in keys[key]):
        words = {key: key + "?" * (key not in schema.get("required", ())) for key in names}
        if is_plain:
            yield textwrap.fill(", ".join(words.values()), 120, initial_indent=indent, subsequent_indent=indent)
            continue
        for key, word in words.items():
            yield _noted(f"{indent}{word}: {_holds(keys[key])}".removesuffix(": "), keys[key])
            inner = keys[key].get("items") or keys[key].get("additionalProperties") or keys[key]
            yield from _outline(inner, indent + "  ")


def _noted(line: str, schema: Schema) -> str:
    if "description" not in schema:
        return line
    start = f"{line:<30}  # "
    return textwrap.fill(schema["description"], 120, initial_indent=start, subsequent_indent=" " * 32 + "# ")


def _holds(schema: Schema) -> str:
    """The choices or the objects under a key. Plain types are left to the schema."""
    if "$ref" in schema:
        name, *path = schema["$ref"].split("/")[2:]
        return f"<{'.'.join([name, *path[1::2]])}>" if _is_object(name) else _holds(OUTPUT[name])
    if "properties" in schema:
        return "{...}"
    if "anyOf" in schema:
        return " | ".join(_holds(each) or each["type"] for each in schema["anyOf"])
    for form, inner in (("[%s]", schema.get("items")), ("{NAME: %s}", schema.get("additionalProperties"))):
        if inner and (holds := _holds(inner)):
            return form % holds
    return " | ".join(map(json.dumps, schema.get("enum", ())))


def _block(name: str, kind: BlockKind) -> Iterator[str]:
    yield f"### `{name}`"
    inherited = f" It is [inherited](language.md#what-every-policy-inherits) from `{kind.inherited_from}`."
    yield (
        kind.doc + " It has no name, and stands once in a policy." * kind.single + inherited * bool(kind.inherited_from)
    )
    rows = [_key(word, key) for word, key in kind.keys.items()]
    yield _table(("Key", "Type", "Default", "May read", "Meaning"), rows)
    for part, inner in kind.parts.items():
        yield from _block(part, inner)


def _key(name: str, key: Key) -> tuple[str, ...]:
    type = quoted(map(json.dumps, key.choices)) or {"keys": "sort keys", "score": "a number"}.get(key.type or "")
    type = type or f"`{key.type}{'?' * key.may_be_missing}`"
    if key.minimum is not None and key.maximum is not None:
        type += f", {key.minimum} to {key.maximum}"
    default = "" if key.default is None else f"`{json.dumps(key.default)}`"
    return f"`{name}`", type, default, "" if key.choices else ", ".join(key.sees) or "constants", key.doc


def _fields(title: str, fields: Mapping[str, Field]) -> str:
    rows = [(f"`{name}`", f"`{spell(each.type)}{'?' * each.optional}`", each.doc) for name, each in fields.items()]
    return _table((title, "Type", "Meaning"), rows)


def _table(titles: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [titles, ("---",) * len(titles), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


if __name__ == "__main__":
    for path, page in pages().items():
        path.write_text(page, encoding="utf-8", newline="\n")
