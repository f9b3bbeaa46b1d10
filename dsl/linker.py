"""Joins policy files: `extends`, `use`, `set`, `override` and `drop`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from ..core.diagnostics import Diagnostic, InputError, Label, Source, Span, fail, suggest
from ..core.files import read_source
from . import catalog, document
from .blocks import Kind, block_kinds, holds_text
from .document import Document, read_document
from .modules import Block, Definition, Module, Written
from .syntax import Syntax

MOST_FILES = 200


@lru_cache(maxsize=MOST_FILES)
def shipped_document(path: Path) -> Document:
    """The tests validate these against the schema, so that no run has to."""
    return read_document(Source(catalog.display_name(path), read_source(path).text))


def validated_document(source: Source) -> Document:
    from .validation import validate  # jsonschema is slow to import

    read = read_document(source)
    if problems := read.problems + validate(read):
        raise InputError(*problems)
    return read


class Linker:
    """One run of linking. A file that is reached twice is one module, so a `set` holds wherever it is read."""

    def __init__(self, problems: list[Diagnostic], loading: list[Path] | None = None) -> None:
        self.problems = problems
        self.modules: dict[Path, Module] = {}
        self.blocks: list[Block] = []
        self.dropped: list[tuple[Block, Span]] = []
        self._loading = loading or []
        self._applied: set[Module] = set()

    def link(self, read: Document, path: Path | None) -> Module:
        """`path` is where the document lies, if it is a file."""
        module = self._declare(read, path)
        self._apply(module)
        return module

    def set_param(self, module: Module, name: str, value: Written) -> None:
        with self._collecting():
            self._inherited(module, name, "param", value.span).versions.append(value)

    def clashes(self) -> Iterator[Diagnostic]:
        """Two files that change one thing clash, unless the later extends the earlier."""
        changed = [definition.versions for module in self._applied for definition in module.own.values()]
        changed += [
            versions for top in self.blocks for b in (top, *top.parts.values()) for versions in b.entries.values()
        ]
        for *earlier, last in changed:
            for other in earlier[1:]:
                if other.module is not last.module and other.module not in last.module.ancestors:
                    message = f"`{last.module.name}` and `{other.module.name}` both change `{last.span.text}`"
                    mend = "change it again in the policy that extends both"
                    yield Diagnostic("name-clash", message, last.span, mend, labels=(Label(other.span, "also here"),))

    @contextmanager
    def _collecting(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.problems += error.diagnostics

    def _declare(self, read: Document, path: Path | None) -> Module:
        name = read.data.get("policy") or Path(read.source.name).stem
        module = Module(name, read, shipped=bool(path and catalog.is_shipped(path)))
        if path:
            self.modules[path] = module
        self._loading.append(path or Path())
        for place in _listed(read, "extends"):
            parent = self._module(self._resolve(module, path, place), read.span(place))
            module.ancestors = list(dict.fromkeys([*module.ancestors, *parent.ancestors, parent]))
        for alias in read.data.get("use", {}):
            module.used[alias] = self._used(self._resolve(module, path, ("use", alias)), read.span(("use", alias)))
        self._loading.pop()
        for kind in ("type", "param", "let"):
            for head in read.data.get(kind, {}):
                with self._collecting():
                    self._define(module, _definition(module, kind, head))
        return module

    def _resolve(self, module: Module, path: Path | None, place: document.Path) -> tuple[Path, str]:
        """The file that a reference means, and the name to show for it."""
        reference: str = module.document.at(place)
        shipped, folder = catalog.shipped(), path.parent if path else Path()
        relative = reference.replace("\\", "/")
        if reference in shipped:
            # So that a copy of a shipped folder can be edited and run as a whole.
            family, _, stem = reference.partition(".")
            relative = f"{stem}.policy"
            if not (path and module.name.startswith(f"{family}.") and (folder / relative).is_file()):
                return shipped[reference], reference
            if (folder / relative).resolve() == path:
                return shipped[reference], reference
        if "\0" in relative or len(relative) > 255 or not (folder / relative).is_file():
            mend = suggest(reference, shipped, 0) or "give a shipped name, or a quoted path relative to this file"
            raise fail("unknown-name", f"there is no policy `{reference}`", module.document.span(place), mend)
        return (folder / relative).resolve(), str(Path(module.document.source.name).parent / relative)

    def _document(self, path: Path, shown: str, span: Span) -> Document:
        if path in self._loading:
            circle = " → ".join(step.name for step in [*self._loading[self._loading.index(path) :], path])
            raise fail("cycle", f"these policies need each other: {circle}", span, "move what they share to a new file")
        if len(self.modules) + len(self._loading) >= MOST_FILES:
            raise fail("too-large", f"a policy is made of at most {MOST_FILES} files", span, "join some of them")
        if path in self.modules:
            return self.modules[path].document
        if catalog.is_shipped(path):
            return shipped_document(path)
        return validated_document(Source(shown, read_source(path).text))

    def _module(self, file: tuple[Path, str], span: Span) -> Module:
        read = self._document(*file, span)
        return self.modules.get(file[0]) or self._declare(read, file[0])

    def _used(self, file: tuple[Path, str], span: Span) -> Module:
        """`use` brings definitions only, so a file that changes others' is linked apart from this policy."""
        read = self._document(*file, span)
        if file[0] not in self.modules and (read.data.get("set") or read.data.get("override", {}).get("let")):
            return Linker(self.problems, self._loading).link(read, file[0])
        return self.modules.get(file[0]) or self._declare(read, file[0])

    def _define(self, module: Module, definition: Definition) -> None:
        name = definition.name
        if name in module.own:
            raise _twice(
                "duplicate-key", f"`{name}` is defined twice", definition.span, module.own[name].span, "rename one"
            )
        for other in module.inherited(name):
            # A shipped `let` may be newer than the author's. Unused, theirs is reported as a failed override.
            if not other.module.shipped or other.kind == definition.kind == "param":
                change = f"set {name} = ..." if other.kind == "param" else f"override let {name} = ..."
                mend = f"to change it write `{change}`; otherwise rename it"
                raise _twice("name-clash", f"`{name}` is already inherited", definition.span, other.span, mend)
        module.own[name] = definition

    def _apply(self, root: Module) -> None:
        for module in [*root.ancestors, root]:
            self._applied.add(module)
            read = module.document
            for name in read.data.get("set", {}):
                self.set_param(module, name, _written(module, ("set", name)))
            for head in read.data.get("override", {}).get("let", {}):
                with self._collecting():
                    self._override_let(module, head)
            for place in _listed(read, "drop"):
                with self._collecting():
                    self._drop(module, read.at(place), read.span(place))
            for block in _blocks(module, ("override",)):
                with self._collecting():
                    _merge(self._inherited_block(module, block.kind, block.name, block.span), block)
            for block in _blocks(module, ()):
                with self._collecting():
                    self._add(block)

    def _inherited(self, module: Module, name: str, kind: str, span: Span) -> Definition:
        definition = module.find(name, span)
        if definition is None:
            raise fail("unknown-name", f"there is no {kind} `{name}`", span, suggest(name, module.visible(kind), 30))
        if definition.kind != kind:
            mend = f"write `set {name} = ...`" if definition.kind == "param" else f"write `override let {name} = ...`"
            raise fail("wrong-type", f"`{name}` is a {definition.kind}, not a {kind}", span, mend)
        return definition

    def _override_let(self, module: Module, head: str) -> None:
        name, parameters = _split_head(head)
        version = _written(module, ("override", "let", head), parameters)
        definition = self._inherited(module, name, "let", version.span)
        if len(parameters) != len(wanted := definition.versions[0].parameters):
            mend = f"write `override let {name}{f'({_joined(wanted)})' if wanted else ''} = ...`"
            raise _twice("wrong-type", f"`{name}` has other parameters", version.span, definition.span, mend)
        definition.versions.append(version)

    def _inherited_block(self, module: Module, kind: str, name: str, span: Span) -> Block:
        everything = self.blocks + [block for block, _ in self.dropped]
        inherited = [block for block in everything if block.module in module.ancestors]
        for block in inherited:
            if (block.kind, block.name) == (kind, name):
                return block
        mend = suggest(f"{kind} {name}", [_title(block) for block in inherited], 0)
        names = [block.name for block in inherited if block.kind == kind]
        mend = mend or suggest(name, names) or "extend a policy that has it"
        raise fail("unknown-name", f"no `{_title(Block(kind, name, span, module))}` is inherited", span, mend)

    def _drop(self, module: Module, target: str, span: Span) -> None:
        kind, name = [*target.split(maxsplit=1), "", ""][:2]
        block = self._inherited_block(module, kind, name.strip('"') or kind, span)
        if block in self.blocks:
            self.blocks.remove(block)
            self.dropped.append((block, span))

    def _add(self, block: Block) -> None:
        for other in self.blocks:
            if (other.kind, other.name) == (block.kind, block.name):
                mend = (
                    f"to change some keys write `override {_title(block)}`; to replace it, `drop {_title(block)}` too"
                )
                raise _twice("name-clash", f"`{_title(block)}` is already inherited", block.span, other.span, mend)
        self.blocks.append(block)


def _twice(rule: str, message: str, span: Span, other: Span, mend: str) -> InputError:
    return InputError(Diagnostic(rule, message, span, mend, labels=(Label(other, "defined here"),)))


def _joined(names: tuple[str, ...]) -> str:
    return ", ".join(names)


def _title(block: Block) -> str:
    return block.kind if block.name == block.kind else f"{block.kind} {block.name}"


def _listed(read: Document, key: str) -> list[document.Path]:
    value = read.data.get(key, [])
    return [(key,)] if isinstance(value, str) else [(key, index) for index in range(len(value))]


def _split_head(head: str) -> tuple[str, tuple[str, ...]]:
    name, *parameters = re.findall(r"[\w.]+", head)
    return name, tuple(parameters)


def _written(module: Module, place: document.Path, parameters: tuple[str, ...] = ()) -> Written:
    return Written(module.document.syntax(place), module, module.document.key_span(place), parameters)


def _entry(module: Module, place: document.Path) -> Written:
    read, key = module.document, str(place[-1])
    if place in read.trees or not (holds_text(key) or key == "for"):
        return _written(module, place)
    if isinstance(value := read.at(place), dict):
        return Written(read.syntax((*place, "expression")), module, read.key_span(place))
    return Written(Syntax("text", read.span(place), word=value), module, read.key_span(place))


def _definition(module: Module, kind: str, head: str) -> Definition:
    name, parameters = _split_head(head)
    place = (kind, head)
    if "." in name:
        raise fail("syntax", f"`{name}` cannot have a dot", module.document.key_span(place), "use `_` instead")
    if kind != "param":
        return Definition("let" if kind == "let" else "type", name, [_written(module, place, parameters)])
    settings = {key: _entry(module, (*place, key)) for key in module.document.at(place)}
    default = settings.pop("default")
    return Definition("param", name, [Written(default.syntax, module, module.document.key_span(place))], settings)


def _blocks(module: Module, under: document.Path) -> Iterator[Block]:
    holder = module.document.data.get(str(under[0]), {}) if under else module.document.data
    for name, kind in block_kinds().items():
        if name in holder:
            places = [(*under, name)] if kind.single else [(*under, name, each) for each in holder[name]]
            yield from (_block(module, name, kind, place) for place in places)


def _block(module: Module, name: str, kind: Kind, place: document.Path) -> Block:
    block = Block(name, str(place[-1]), module.document.key_span(place), module)
    for key, value in module.document.at(place).items():
        if key in kind.parts:
            block.parts |= {(key, part): _block(module, key, kind.parts[key], (*place, key, part)) for part in value}
        else:
            block.entries[key] = [_entry(module, (*place, key))]
    return block


def _merge(block: Block, override: Block) -> None:
    for key, versions in override.entries.items():
        block.entries.setdefault(key, []).extend(versions)
    for identity, part in override.parts.items():
        if identity in block.parts:
            _merge(block.parts[identity], part)
        elif "require" in part.entries:
            block.parts[identity] = part
        else:
            mend = suggest(part.name, [name for _, name in block.parts]) or "give it a `require` to add it"
            raise fail("unknown-name", f"`{block.name}` has no {part.kind} `{part.name}`", part.span, mend)
