"""The language server, through pygls' own client over standard input and output. `‸` marks the cursor."""

import asyncio
import itertools
import sys
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient
from pygls.uris import to_fs_path

from support.command import run

BASE = "# The base.\npolicy base\nextends kube.fit\n# A *limit* <b>.\nparam most: duration = 5min\n"


class Editor:
    def __init__(self, folder, encodings=None):
        self.folder, self.names, self.loop = folder, itertools.count(), asyncio.new_event_loop()
        self.client, self.published = LanguageClient("test", "1"), asyncio.Queue()
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: self.published.put_nowait(params))
        self.client.feature(types.WINDOW_LOG_MESSAGE)(lambda params: None)
        self.wait(self.client.start_io(str(Path(sys.executable).with_name("schedpolicy")), "lsp"))
        able = types.ClientCapabilities(general=types.GeneralClientCapabilities(position_encodings=encodings))
        self.wait(self.client.initialize_async(types.InitializeParams(able)))
        self.client.initialized(types.InitializedParams())

    def wait(self, answer):
        return self.loop.run_until_complete(asyncio.wait_for(answer, 60))

    def open(self, text, uri=None):
        uri = uri or (self.folder / f"draft é{next(self.names)}.policy").as_uri()
        item = types.TextDocumentItem(uri, "schedpolicy", 1, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return types.TextDocumentIdentifier(uri), self.diagnostics(uri)

    def diagnostics(self, uri):
        while (found := self.wait(self.published.get())).uri != uri:
            pass
        return list(found.diagnostics)

    def ask(self, method, params, marked):
        before = marked.partition("‸")[0]
        position = types.Position(before.count("\n"), len(before.rpartition("\n")[2].encode("utf-16-le")) // 2)
        document, _ = self.open(marked.replace("‸", ""))
        return self.wait(getattr(self.client, f"text_document_{method}_async")(params(document, position)))

    def quit(self):
        self.wait(self.client.shutdown_async(None))
        self.client.exit(None)
        self.wait(self.client.stop())
        self.loop.close()


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    folder = tmp_path_factory.mktemp("policies")
    (folder / "base.policy").write_text(BASE)
    yield (editor := Editor(folder))
    editor.quit()


def ends(range):
    return range.start.line, range.start.character, range.end.line, range.end.character


@pytest.mark.parametrize(
    ("text", "offered", "withheld"),
    [
        ("‸", "filter score extends param", "node"),
        ("extends kube.fit\nfil‸", "filter", "node"),
        ("extends kube.‸", 'kube.default koord.load "base.policy"', "filter"),
        ("filter F {\n  when: true\n  ‸", "require check if_missing", "when value node"),
        ("filter F { check c for r in pod.requests { ‸ } }", "require reason", "check"),
        ("param p: int = 1 { ‸ }", "min max require", "default"),
        ("param p: ‸", "percent list", "node"),
        ("input t: list[{a: ‸", "percent list", "node"),
        ("input t: list[{a: int}] { ‸ }", "query config_map kind", "type min percent"),
        ("input t: list[{a: int}]\nlet b = ‸", "t node", "a"),
        ("input t: list[{a: int}]\nlet b = sum(r.‸ for r in t)", "a", "t"),
        ("filter F { if_missing: ‸ }", '"pass" "fail"', "node"),
        ('filter F { if_missing: "‸" }', '"pass"', "node"),
        ("filter F { require: ‸", "node pod sum if", "victim require"),
        ("score S { value: 1, normalize: ‸ }", "value lowest highest", "victim"),
        ("filter F {\n  require: node.‸\n  reason: 'x'\n}", "allocatable taints", "requests sum"),
        ("let a = node.allocatable.‸", "cpu memory", "taints"),
        ("let a = 1 + first(node.pods).to‸", "tolerations", "taints"),
        ("let a = node.taints[0].‸\nlet b = 1", "effect", "name"),
        ("let a = sum(p.‸ for p in node.pods)", "requests", "taints"),
        ("let a = any(t.‸ for n in cluster.nodes for t in n.taints)", "effect", "taints"),
        ("let a = [1 for n in cluster.nodes if any(t.‸ for t in n.taints", "effect", "taints"),
        ("let a =\n  let r = node.report;\n  r.‸", "windows", "taints"),
        ("let f(n) = n.‸\nscore S { value: f(node) }", "taints", "requests"),
        ("let a = sum(1 for p in node.pods) + ‸", "a node", "p"),
        ("filter F { check c for t in node.taints { require: t.‸", "effect", "taints"),
        ("let broken = (\nlet r = node.report\nfilter G { nonsense: 1 }\nlet a = r.‸", "windows", "r"),
        ("use kube.fit as fit\nlet a = fit.‸", "gap weights", "node"),
        ("extends kube.default\nset ‸", "strategy sample", "gap node"),
        ("extends kube.default\nset fit.‸", "strategy", "sample"),
        ("extends kube.default\nset strategy = ‸", '"best_fit"', "node"),
        ('extends kube.default\nset strategy = "be‸\nlet a = 1', '"best_fit"', "node"),
        ('extends kube.default\nset fit.strategy = "‸"', '"best_fit"', "node"),
        ("extends kube.default\nset weights = {‸}", 'cpu memory "ephemeral-storage"', "node"),
        ("extends kube.default\nset weights = {cpu: 1, ‸", "memory", "node"),
        ("extends kube.default\nset balanced_resources = [‸", '"memory"', "node"),
        ("param a: map[‸", "resource text", "node"),
        ("let a = pod.qos == ‸", '"Burstable" node', "filter"),
        ("extends kube.default\ndrop ‸", "score filter", "let capacity wording"),
        ("measure cost { ‸", "value", "weight"),
        ("measure cost { value: ‸", "cluster now", "pod node"),
        ("let a = 1\noverride ‸", "wording", "score"),
        ("wording { no_node: failure.‸", "reasons preemption", "name"),
        ("score S { value: pod.padded_requests.‸", "cpu memory", "name"),
        ("extends kube.default\ndrop score ‸\nlet a = 1", "ImageLocality", "NodePorts"),
        ("extends kube.default\noverride filter ‸", "NodePorts", "ImageLocality"),
        ("extends kube.default\noverride let ‸", "pod_strategy", "strategy"),
        ("extends kube.default\noverride score ImageLocality { ‸", "weight", "require"),
        ('extends "base.policy"\r\nlet a = "😀😀" + ‸', "most gap", "filter"),
        ("let a = 1 # node.‸", "", "taints node"),
        ("let ‸", "", "node"),
    ],
)
def test_completion(editor, text, offered, withheld):
    labels = {item.label for item in editor.ask("completion", types.CompletionParams, text)}
    assert set(offered.split()) <= labels
    assert not set(withheld.split()) & labels


@pytest.mark.parametrize(
    ("text", "replaced"),
    [("extends kube.‸", (0, 8, 0, 13)), ("use kube.f‸i", (0, 4, 0, 11)), ('let a = "😀" + node.na‸', (0, 20, 0, 22))],
)
def test_what_a_completion_replaces(editor, text, replaced):
    assert ends(editor.ask("completion", types.CompletionParams, text)[0].text_edit.range) == replaced


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("let a = node.usage.c‸pu +", ["cpu: cpu?", "millicores", "may be missing"]),
        ("let a = pod.bou‸nd_at", ["bound_at: time", "PodScheduled"]),
        ("let a = cla‸mp(1, 2, 3)", ["clamp(x, low, high)", "within bounds"]),
        ('let a = fie‸ld(pod, "spec.os.name") as text', ["field(pod_or_node, path)", "constant path"]),
        ('let o‸s = field(pod, "spec.os.name") as text', ["let os: text"]),
        ("let a = 5‸m", ["cpu", "Held as 5."]),
        ("# Free.\nlet fr‸ee = node.allocatable.memory", ["let free: bytes", "Free.", "whole bytes"]),
        ("let f(n) = n.idle.cpu\nlet a = ‸f(node)", ["let f(n): cpu"]),
        ('extends "base.policy"\nset mo‸st = 1h', ["param most: duration = 1h", "seconds", r"A \*limit\* \<b\>."]),
        ("# Grams.\ninput t: map[bytes]\nlet a = ‸t", ["input t: map[bytes]", "Grams."]),
        ("score S { wei‸ght: 2 }", ["weight: int = 1"]),
        ("extends ku‸be.fit", ["NodeResourcesFit"]),
    ],
)
def test_hover(editor, text, shown):
    found = editor.ask("hover", types.HoverParams, text).contents.value
    assert [part for part in shown if part not in found] == []


@pytest.mark.parametrize(
    ("text", "file", "there"),
    [
        ('extends "base.policy"\nlet a = mo‸st', "base.policy", "most: duration"),
        ('extends "base.policy"\nlet a = ga‸p +', "fit.policy", "gap ="),
        ('extends "ba‸se.policy"', "base.policy", "# The base."),
        ("extends kube.fit, kube.tai‸nts", "taints.policy", "# "),
        ("use kube.fit as f\nlet a = f.clai‸med('cpu')", "fit.policy", "claimed(r) ="),
        ("extends kube.default\nset sam‸ple = 1%", "search.policy", "sample: percent"),
        ("extends kube.default\ndrop score Image‸Locality", "images.policy", "ImageLocality {"),
        ("extends kube.fit\nparam s: Stra‸tegy = 'best_fit'", "fit.policy", "Strategy ="),
    ],
)
def test_definitions_in_other_files(editor, text, file, there):
    found = editor.ask("definition", types.DefinitionParams, text)
    path, start = Path(to_fs_path(found.uri)), found.range.start
    assert path.name == file
    assert path.read_text().split("\n")[start.line][start.character :].startswith(there)


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("let a = ‸b\nlet b = 1", (1, 4, 1, 5)),
        ("let p = 1\nlet a = ['😀' + ‸p.name for p in node.pods]", (1, 27, 1, 28)),
        ("let a = ‸t\ninput t: map[int]", (1, 6, 1, 7)),
        ("let f(x, y) = ‸y", (0, 9, 0, 10)),
        ("let a = no‸de", None),
    ],
)
def test_definitions_in_the_file(editor, text, place):
    found = editor.ask("definition", types.DefinitionParams, text)
    assert (found and ends(found.range)) == place


def test_diagnostics_follow_the_typing(editor):
    document, (found,) = editor.open('# \u2028\x0c\r\nlet a = "😀" + node.nmae\r\n')
    assert (found.code, ends(found.range)) == ("unknown-name", (1, 20, 1, 24))
    assert "did you mean `name`?" in found.message
    change = types.TextDocumentContentChangeWholeDocument("let a = node.name")
    version = types.VersionedTextDocumentIdentifier(2, document.uri)
    editor.client.text_document_did_change(types.DidChangeTextDocumentParams(version, [change]))
    assert editor.diagnostics(document.uri) == []


def test_a_mistake_in_a_parent_until_it_is_mended(tmp_path):
    editor, parent = Editor(tmp_path, ["utf-8"]), tmp_path / "parent.policy"
    parent.write_text("let a = 'é' + nothing")
    document, (found,) = editor.open('policy child\nextends "parent.policy"')
    there = found.related_information[0].location
    assert (found.range.start.line, there.uri, ends(there.range)) == (1, parent.as_uri(), (0, 15, 0, 22))
    parent.write_text("let a = 1")
    editor.client.text_document_did_save(types.DidSaveTextDocumentParams(types.TextDocumentIdentifier(there.uri)))
    assert editor.diagnostics(document.uri) == []
    editor.quit()


def test_diagnostics_are_those_of_lint(editor, tmp_path):
    text = 'extends kube.default\nset strategy = "most_allocated"'
    (tmp_path / "schedpolicy.yaml").write_text("lint: {packing-with-sampling: error}")
    _, (found,) = editor.open(text, (tmp_path / "a.policy").as_uri())
    assert (found.code, found.severity) == ("packing-with-sampling", types.DiagnosticSeverity.Error)
    _, found = editor.open(text + " # schedpolicy: ignore packing-with-sampling", (tmp_path / "b.policy").as_uri())
    assert found == []


def test_an_unsaved_buffer_is_checked_until_it_closes(editor):
    document, found = editor.open("let a = (", "untitled:Untitled-1")
    assert [each.code for each in found] == ["syntax"]
    editor.client.text_document_did_close(types.DidCloseTextDocumentParams(document))
    assert editor.diagnostics(document.uri) == []


@pytest.mark.parametrize(
    ("text", "edits"),
    [
        ("let  a=1\r\nlet b='😀'", [((0, 0, 1, 10), "let a = 1\r\nlet b = '😀'\r\n")]),
        ("let a = 1\n", []),
        ("let  a=", []),
    ],
)
def test_formatting(editor, text, edits):
    params = types.DocumentFormattingParams(editor.open(text)[0], types.FormattingOptions(2, True))
    found = editor.wait(editor.client.text_document_formatting_async(params))
    assert [(ends(edit.range), edit.new_text) for edit in found or ()] == edits


def test_without_pygls(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygls", None)
    result = run("lsp")
    assert result.status == 2
    assert "`lsp` extra" in result.err


def test_a_file_outside_the_project_is_not_quoted(editor):
    (editor.folder.parent / "credentials").write_text("hunter2: hunter2\n")
    _, found = editor.open('extends "../credentials"\n')
    assert ("outside the project" in found[0].message, "hunter2" in repr(found)) == (True, False)
    assert "hunter2" not in repr(editor.ask("hover", types.HoverParams, 'extends "../cred‸entials"\n'))
