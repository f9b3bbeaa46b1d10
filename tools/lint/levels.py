"""What a project's settings and a file's comments say about each rule."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from ...core.diagnostics import Diagnostic, InputError, Source, Span, suggest
from ..project import Project
from .registry import RULES

_COMMENT = re.compile(r"(?<!\S)#[ \t]*schedpolicy:[ \t]*ignore(-file)?(?![\w-])(.*)")
_NO_CODE = re.compile(r"(\s|#.*)*")
_WHOLE_FILE = 0


def project_levels(project: Project) -> dict[str, str]:
    if (document := project.document) and (unknown := [rule for rule in project.lint_levels if rule not in RULES]):
        raise InputError(*(_unknown(document.key_span(("lint", rule)), rule) for rule in unknown))
    return project.lint_levels


class Levels:
    def __init__(self, configured: Mapping[str, str]) -> None:
        self._configured = configured
        self._ignored: dict[Source, set[tuple[int, str]]] = {}

    def applied(self, found: Diagnostic) -> Diagnostic | None:
        level = self._configured.get(found.rule, found.severity)
        if level == "off" or (found.span and self._is_ignored(found.rule, found.span)):
            return None
        return replace(found, severity="error" if level == "error" else "warning")

    def _is_ignored(self, rule: str, span: Span) -> bool:
        if span.source not in self._ignored:
            comments = _comments(span.source)
            self._ignored[span.source] = {(line, word.text) for line, _, words in comments for word in words}
        return not self._ignored[span.source].isdisjoint({(_WHOLE_FILE, rule), (span.line, rule)})


def faulty_comments(source: Source) -> Iterator[Diagnostic]:
    for _, comment, words in _comments(source):
        if not words:
            mend = "name the rules, as in `# schedpolicy: ignore opposing-scorers`"
            yield Diagnostic("syntax", "this comment names no rule to ignore", comment, mend)
        yield from (_unknown(word, word.text) for word in words if word.text not in RULES)


def _comments(source: Source) -> Iterator[tuple[int, Span, list[Span]]]:
    """The line that each one covers, the comment, and the rules that it names."""
    text = source.text
    for match in _COMMENT.finditer(text):
        covered = comment = Span(source, *match.span())
        if not text[match.start() - comment.column + 1 : match.start()].strip():
            gap = _NO_CODE.match(text, match.end())
            covered = Span(source, gap.end(), gap.end()) if gap else comment
        names, start = match[2].partition(" --")[0], match.start(2)
        words = [Span(source, start + word.start(), start + word.end()) for word in re.finditer(r"[^\s,]+", names)]
        yield _WHOLE_FILE if match[1] else covered.line, comment, words


def _unknown(span: Span, rule: str) -> Diagnostic:
    mend = suggest(rule, RULES) or "the manual's page on lint lists the rules"
    return Diagnostic("unknown-name", f"there is no lint rule `{rule}`", span, mend)
