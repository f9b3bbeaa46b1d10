"""Joins policy files: `extends`, `use`, `set`, `override` and `drop`."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ...core.diagnostics import Diagnostic, InputError, Label, Source, Span, fail, suggest
from ..blocks import block_kinds
from ..syntax.tree import Syntax
from .declarations import read_blocks, read_definition, split_head, written
from .document import Document
from .modules import Block, Definition, Module, Written
from .resolver import File, resolve_shipped


class Linker:
    """One run of linking. A file that is reached twice is one module, so a `set` holds wherever it is read."""

    def __init__(self, problems: list[Diagnostic], apart: dict[File, Module] | None = None) -> None:
        self.problems = problems
        self.modules: dict[Document, Module] = {}
        self.blocks: list[Block] = []
        self.dropped: list[tuple[Block, Span]] = []
        self._standard: dict[str, Block] = {}  # by kind: the blocks that need no `extends`
        self._apart = {} if apart is None else apart
        self._applied: set[Module] = set()
        self._droppers: dict[Block, list[Module]] = {}

    def link(self, file: File, params: Iterable[str] = ()) -> Module:
        """`params` are the full names of the shipped ones that every policy needs."""
        module = self._applied_module(file)
        for name, kind in block_kinds().items():
            if kind.inherited_from and (name in self._standard or kind.phase != "queue" or self._has_jobs()):
                self._standard_block(name)
        self.blocks += [self._standard[name] for name in block_kinds() if name in self._standard]
        module.standard = [block.module for block in self._standard.values()]
        lacking = [name.rpartition(".")[0] for name in params if not module.param_named(name)]
        module.standard += [self._module(resolve_shipped(name)) for name in lacking]
        return module

    def _applied_module(self, file: File) -> Module:
        module = self._module(file)
        self._apply(module)
        return module

    def _has_jobs(self) -> bool:
        """Pods alone can be ordered without them."""
        in_queue = (block for block in self.blocks if block_kinds()[block.kind].phase == "queue")
        return any(block.entries.keys() - {"order_by"} for block in in_queue)

    def _standard_block(self, kind: str) -> Block:
        if kind not in self._standard:
            self._applied_module(resolve_shipped(str(block_kinds()[kind].inherited_from)))
        return self._standard[kind]

    def set_param(self, module: Module, name: str, value: Written) -> None:
        with self._collecting():
            versions = self._inherited(module, name, "param", value.span).versions
            if len(versions) > 1 and versions[-1].span.source is value.span.source:
                raise _twice("duplicate-key", f"`{name}` is set twice", value.span, versions[-1].span, "keep one")
            versions.append(value)

    def set_default(self, module: Module, full_name: str, value: Source) -> None:
        """For a param that no file and no setting has given a value, in each copy that `module` reaches."""
        policy, _, name = full_name.rpartition(".")
        for found in (each.own[name] for each in module.reached if each.name == policy and name in each.own):
            if len(found.versions) == 1:
                span = Span(value, 0, len(value.text))
                found.versions.append(Written(Syntax("text", span, word=value.text), found.module, span))

    def clashes(self) -> Iterator[Diagnostic]:
        """Two files that change one thing clash, unless the later extends the earlier."""
        changed = [definition.versions[1:] for module in self._applied for definition in module.own.values()]
        blocks = dict.fromkeys([*self.blocks, *self._standard.values()])
        for *earlier, last in filter(None, changed + [keys for block in blocks for keys in _overrides(block)]):
            for other in earlier:
                if other.module is not last.module and other.module not in last.module.ancestors:
                    message = f"`{last.module.name}` and `{other.module.name}` both change `{last.span.text}`"
                    advice = "change it again in the policy that extends both"
                    yield Diagnostic("name-clash", message, last.span, advice, labels=(Label(other.span, "also here"),))
        for block, span in self.dropped:
            for lost in (version for versions in _overrides(block) for version in versions):
                if not any(lost.module in dropper.ancestors for dropper in self._droppers[block]):
                    message = f"`{_title(block)}` is dropped, so this override has no effect"
                    advice = "declare the block anew, without `override`; or drop it in a policy that extends this one"
                    yield Diagnostic("name-clash", message, lost.span, advice, labels=(Label(span, "dropped here"),))

    @contextmanager
    def _collecting(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.problems += error.diagnostics

    def _module(self, file: File) -> Module:
        if file.document in self.modules:
            return self.modules[file.document]
        module = self.modules[file.document] = Module(file)
        for place, target in zip(file.document.references, file.targets, strict=True):
            if place[0] == "use":
                module.used[str(place[1])] = self._used(module, target)
            else:
                parent = self._module(target)
                module.ancestors = list(dict.fromkeys([*module.ancestors, *parent.ancestors, parent]))
        for kind in ("type", "param", "input", "let"):
            for head in file.document.data.get(kind, {}):
                with self._collecting():
                    self._define(module, read_definition(module, kind, head))
        return module

    def _used(self, user: Module, file: File) -> Module:
        """`use` brings definitions only, so a file that changes others' is linked apart from this policy."""
        before = dict(self.modules)
        if file in self._apart and self.modules.get(file.document) not in user.ancestors:
            return self._apart[file]
        module = self._module(file)
        family = [member.document.data for member in (*module.ancestors, module)]
        if module in user.ancestors or not any(d.get("set") or d.get("override", {}).get("let") for d in family):
            return module
        self.modules = before
        linker = Linker(self.problems, self._apart)
        self._apart[file] = linker._applied_module(file)
        self.problems += linker.clashes()
        return self._apart[file]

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
                advice = f"to change it write `{change}`; otherwise rename it"
                advice = "read that input, or rename this" if other.kind == "input" else advice
                raise _twice("name-clash", f"`{name}` is already inherited", definition.span, other.span, advice)
        module.own[name] = definition

    def _apply(self, root: Module) -> None:
        for module in (each for each in [*root.ancestors, root] if each not in self._applied):
            self._applied.add(module)
            read = module.document
            for name in read.data.get("set", {}):
                self.set_param(module, name, written(module, ("set", name)))
            for head in read.data.get("override", {}).get("let", {}):
                with self._collecting():
                    self._override_let(module, head)
            for place in read.listed("drop"):
                with self._collecting():
                    self._drop(module, read.at(place), read.span(place))
            for block in read_blocks(module, ("override",)):
                with self._collecting():
                    _merge(self._inherited_block(module, block.kind, block.name, block.span), block)
            for block in read_blocks(module, ()):
                with self._collecting():
                    self._add(block)

    def _inherited(self, module: Module, name: str, kind: str, span: Span) -> Definition:
        definition = module.find(name, span) or (module.namesake_param(name) if kind == "param" else None)
        if definition is None:
            advice = suggest(name, module.visible(kind), 30) or "extend a policy that has it"
            if (whole := name.partition(".")[0]) in module.visible("param"):
                advice = f"a param is set whole, as in `{whole}={{a: 1, b: 2}}`"
            raise fail("unknown-name", f"there is no {kind} `{name}`", span, advice)
        if definition.kind != kind:
            advice_for = {"param": f"write `set {name} = ...`", "let": f"write `override let {name} = ...`"}
            advice_for["input"] = f"bind it with `--input {name}=FILE`"
            message = f"`{name}` is {'an' if definition.kind == 'input' else 'a'} {definition.kind}, not a {kind}"
            raise fail("wrong-type", message, span, advice_for.get(definition.kind))
        return definition

    def _override_let(self, module: Module, head: str) -> None:
        name, parameters = split_head(head)
        version = written(module, ("override", "let", head), parameters)
        definition = self._inherited(module, name, "let", version.span)
        if len(parameters) != len(wanted := definition.versions[0].parameters):
            advice = f"write `override let {name}{f'({_joined(wanted)})' if wanted else ''} = ...`"
            raise _twice("wrong-type", f"`{name}` has other parameters", version.span, definition.span, advice)
        definition.versions.append(version)

    def _inherited_block(self, module: Module, kind: str, name: str, span: Span) -> Block:
        if _is_standard(kind) and name == kind:
            return self._standard_block(kind)
        everything = self.blocks + [block for block, _ in self.dropped]
        inherited = [block for block in everything if block.module in module.ancestors]
        for block in inherited:
            if (block.kind, block.name) == (kind, name):
                return block
        if name in module.document.data.get(kind, {}):
            raise fail("unknown-name", f"`{kind} {name}` is this policy's own", span, "change it where it is declared")
        advice = suggest(f"{kind} {name}", [_title(block) for block in inherited], 0)
        names = [block.name for block in inherited if block.kind == kind]
        advice = advice or suggest(name, names) or "extend a policy that has it"
        raise fail("unknown-name", f"no `{_title(Block(kind, name, span, module))}` is inherited", span, advice)

    def _drop(self, module: Module, target: str, span: Span) -> None:
        kind, name = [*target.split(maxsplit=1), "", ""][:2]
        if _is_standard(kind):
            raise fail("wrong-type", f"`{kind}` cannot be dropped", span, f"change its keys with `override {kind}`")
        block = self._inherited_block(module, kind, name.strip('"') or kind, span)
        self._droppers.setdefault(block, []).append(module)
        if block in self.blocks:
            self.blocks.remove(block)
            self.dropped.append((block, span))

    def _add(self, block: Block) -> None:
        if source := block_kinds()[block.kind].inherited_from:
            if block.module.shipped and block.module.name == source:
                self._standard[block.kind] = block
            else:  # so that a copy of that file can be edited, and goes on loading when a key is added
                _merge(self._standard_block(block.kind), block)
            return
        for other in self.blocks:
            if (other.kind, other.name) == (block.kind, block.name):
                advice = f"to change some keys write `override {_title(block)}`; to replace it, drop it first"
                if other.module not in block.module.ancestors:
                    advice = f"`{other.module.name}` has it too: extend only one of the two, or rename a block"
                raise _twice("name-clash", f"`{_title(block)}` is already inherited", block.span, other.span, advice)
        self.blocks.append(block)


def _is_standard(kind: str) -> bool:
    return kind in block_kinds() and bool(block_kinds()[kind].inherited_from)


def _twice(code: str, message: str, span: Span, other: Span, advice: str) -> InputError:
    return InputError(Diagnostic(code, message, span, advice, labels=(Label(other, "defined here"),)))


def _joined(names: tuple[str, ...]) -> str:
    return ", ".join(names)


def _overrides(top: Block) -> Iterator[list[Written]]:
    """For each key of a block and of its parts, what other files gave it."""
    for block in (top, *top.parts.values()):
        yield from ([each for each in versions if each.module is not top.module] for versions in block.entries.values())


def _title(block: Block) -> str:
    return block.kind if block.name == block.kind else f"{block.kind} {block.name}"


def _merge(block: Block, override: Block) -> None:
    for key, versions in override.entries.items():
        block.entries.setdefault(key, []).extend(versions)
    for identity, part in override.parts.items():
        if identity in block.parts:
            _merge(block.parts[identity], part)
        elif "require" in part.entries:
            block.parts[identity] = part
        else:
            advice = suggest(part.name, [name for _, name in block.parts]) or "give it a `require` to add it"
            raise fail("unknown-name", f"`{block.name}` has no {part.kind} `{part.name}`", part.span, advice)
