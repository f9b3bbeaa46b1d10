"""Names the lines of a policy that make it differ from what a scheduler would run."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from ...core.diagnostics import Diagnostic, Label, Span, some_quoted
from ...dsl.blocks import block_kinds
from ...dsl.policy import Policy, Rule
from ...dsl.simplifiers import simplifier_of
from ...dsl.terms.display import show
from ...dsl.terms.op import Op
from .comparison import Comparison, Fork, keyed_terms
from .intent import weight_of
from .policy_text import block_title

RULE = "not-exportable"
_MOST_NAMED = 4
REMOVE, UNDO = "remove it, or choose another target", "undo the change"
NO_FORMULAS = "a config can set params and weights, and cannot change a formula"

Finding = tuple[Rule, Span | None, str, str]  # with a message that has `{}` for the rule, and the advice


class Obstacles:
    """`scheduler` is its name in messages. `advice_for` are for particular params and blocks."""

    def __init__(self, policy: Policy, scheduler: str, advice_for: Mapping[str, str]) -> None:
        self.policy, self.scheduler, self.advice_for = policy, scheduler, advice_for
        self._found: list[Diagnostic] = []
        self._modules = policy.module.reached
        self._shipped = {module.document.source for module in self._modules if module.shipped}

    def every(self) -> list[Diagnostic]:
        return sorted(self._found, key=lambda each: (each.span.source.name, each.span.line) if each.span else ("", 0))

    def found(self) -> list[Diagnostic]:
        """One for each line."""
        by_line = {(d.span.source.name, d.span.line, d.span.source.text): d for d in reversed(self._found) if d.span}
        return [by_line[line] for line in sorted(by_line)]

    def add(self, message: str, span: Span | None, help: str | None) -> None:
        """A place in a shipped file is reported at the author's line that extends it."""
        span = span or self.policy.module.document.span(("policy",))
        entry = self._entry(span) if span.source in self._shipped else None
        labels = (Label(span, "it brings this"),) if entry else ()
        self._found.append(Diagnostic(RULE, message, entry or span, help, labels=labels))

    def add_together(self, findings: Iterable[Finding]) -> None:
        """Rules that are alike at one place share a message."""
        groups: dict[tuple[Span | None, str, str], list[tuple[Rule, Span | None]]] = {}
        for rule, span, message, help in findings:
            groups.setdefault((span and self._place(span), message, help), []).append((rule, span))
        for (_, message, help), together in groups.items():
            titles = some_quoted([block_title(rule) for rule, _ in together], _MOST_NAMED)
            self.add(message.format(titles), together[0][1], help)

    def is_own(self, span: Span) -> bool:
        return span.source not in self._shipped

    def add_param(self, name: str, help: str, is_simulated: bool = False) -> None:
        param = self.policy.params[name]
        setting = f"{param.definition.name} = {show(param.value, param.type)}"
        message = f"{self.scheduler} cannot run `{setting}`{': it is simulation only' * is_simulated}"
        self.add(message, param.definition.versions[-1].span, self.advice_for.get(name, help))
        if is_simulated:  # it says more than the others on its line
            self._found.insert(0, self._found.pop())

    def compare(self, ours: Sequence[Rule], read_back: Policy, theirs: list[Rule]) -> None:
        comparison, others = Comparison(self.policy, read_back), {block_title(rule): rule for rule in theirs}
        own_notes = [rule for rule in theirs if rule.kind == "note" and not rule.block.module.shipped]
        pairs = [(rule, others.pop(block_title(rule), None)) for rule in ours if self._counts(rule)]
        for rule, other in sorted(pairs, key=lambda pair: pair[0].kind == "note"):
            if other and other.block.module.shipped:
                self._compare_blocks(comparison, rule, other)
        lacking = [
            rule
            for rule, other in pairs
            if not (other and other.block.module.shipped) and not is_idle(self.policy, rule)
            if rule.changed_at or not rule.is_standard
            if rule.kind != "note" or not any(_is_same_note(comparison, rule, note) for note in own_notes)
        ]
        self._report_lacking(lacking)
        extra = [rule for rule in others.values() if rule.kind != "note" and not rule.is_standard]
        self._report_extra([rule for rule in extra if not is_idle(read_back, rule)])
        self._compare_orders([(rule, other) for rule, other in pairs if other], theirs)

    def _counts(self, rule: Rule) -> bool:
        """A shipped note only comments on an answer."""
        is_comment = rule.kind == "note" and rule.block.module.shipped
        return not is_comment or (_is_simulated(rule) and not is_idle(self.policy, rule))

    def _compare_blocks(self, comparison: Comparison, ours: Rule, theirs: Rule) -> None:
        left, right = keyed_terms(ours), keyed_terms(theirs)
        for key in comparison.changed_keys(ours, theirs):
            forks = list(comparison.forks(left[key], right[key])) if key in left and key in right else []
            if key == "weight" and ours.kind == "score":
                self._report_weight(ours, weight_of(comparison.theirs, theirs))
            elif forks:
                for fork in forks:
                    self._report_fork(comparison.theirs, ours, fork)
            else:
                blocks = [ours.block, *ours.block.parts.values()]
                spans = [
                    each[-1].span
                    for block in blocks
                    for name, each in block.entries.items()
                    if name == key.split()[0] or key == "parts"
                ]
                span = next((span for span in spans if span.source not in self._shipped), ours.span)
                self.add(f"{self.scheduler} cannot run this change to `{block_title(ours)}`", span, UNDO)

    def _report_weight(self, score: Rule, read_as: int) -> None:
        weight, title = weight_of(self.policy, score), block_title(score)
        advice = f"write `drop {title}`" if weight == 0 else f"make it {read_as}"
        message = f"{self.scheduler} would give `{title}` a weight of {read_as}, not {weight}"
        self.add(message, score.terms["weight"].span, advice)

    def _report_fork(self, read_back: Policy, rule: Rule, fork: Fork) -> None:
        ours, theirs, title = fork.trail[-1], fork.theirs, block_title(rule)
        own = [index for index, term in enumerate(fork.trail) if term.span.source not in self._shipped]
        # A param's type can change the operations around it, so in shipped text they may part above it.
        params = [term for term in ([ours] if own else ours.walk()) if term.op == Op.PARAM]
        read_as = {term.value: term.args[0] for term in theirs.walk() if term.op == Op.PARAM}
        if changed := [t.value for t in params if t.value in read_as and t.args[0].value != read_as[t.value].value]:
            for name in changed:
                advice = f"it would run with {show(read_as[name].value, read_as[name].type)}"
                self.add_param(name, advice, _is_simulated(rule))
        elif theirs.op != Op.PARAM and theirs.span.source is read_back.module.document.source:
            line = theirs.span.source.line_span(theirs.span.line).text
            dropped = next((span for block, span in reversed(self.policy.dropped) if block.kind == "score"), None)
            self.add(f"{self.scheduler} would run `{title}` differently", dropped, f"to do the same, add `{line}`")
        else:
            last = own[-1] if own else len(fork.trail) - 1
            names = [term.value for term in fork.trail[:last] if term.op == Op.NAMED and term.value]
            what = f"`{names[-1]}`, which `{title}` reads" if names else f"`{title}`"
            self.add(f"{self.scheduler} cannot run this change to {what}", fork.trail[last].span, NO_FORMULAS)

    def _report_lacking(self, rules: Sequence[Rule]) -> None:
        for _, group in groupby(rules, lambda rule: self._place(rule.span)):
            first, *_ = together = list(group)
            titles = some_quoted([block_title(rule) for rule in together], _MOST_NAMED)
            if first.words.get("level") == "not_evaluated":
                message = f"the policy only names what {titles} stands for, so its settings cannot be written"
                self.add(message, first.span, "give the config that has them with `--merge`, or remove the note")
            else:
                message = f"{self.scheduler} has no {titles}{': it is simulation only' * _is_simulated(first)}"
                advice = self.advice_for.get(block_title(first), REMOVE)
                self.add(message, first.changed_at if first.is_standard else first.span, advice)

    def _report_extra(self, rules: Sequence[Rule]) -> None:
        drops = {(block.kind, block.name): span for block, span in self.policy.dropped}
        for span, group in groupby(rules, lambda rule: drops.get((rule.kind, rule.name))):
            first, *_ = together = list(group)
            message = (
                f"{self.scheduler} would also run {some_quoted([block_title(rule) for rule in together], _MOST_NAMED)}"
            )
            self.add(message, span, "do not drop it" if span else f"extend `{first.block.module.name}`")

    def _compare_orders(self, pairs: list[tuple[Rule, Rule]], theirs: Sequence[Rule]) -> None:
        def stage(rule: Rule) -> tuple[str, bool]:
            return rule.kind, "stage" in rule.block.entries

        ours = sorted(
            (pair for pair in pairs if not block_kinds()[pair[0].kind].unordered), key=lambda pair: stage(pair[1])
        )
        in_their_order = sorted(ours, key=lambda pair: (stage(pair[1]), theirs.index(pair[1])))
        for (rule, _), (earlier, _) in zip(ours, in_their_order, strict=True):
            if rule is not earlier:
                message = f"{self.scheduler} would run `{block_title(earlier)}` before `{block_title(rule)}`"
                self.add(message, rule.span, "change the order of `extends`, or of the plugins in a merged file")
                return

    def _place(self, span: Span) -> Span:
        return (span.source in self._shipped and self._entry(span)) or span

    def _entry(self, shipped: Span) -> Span | None:
        by_name = {module.name: module for module in self._modules if module.shipped}
        for document in (module.document for module in self._modules if not module.shipped):
            for place in document.listed("extends"):
                if (name := document.at(place)) in by_name and any(
                    m.document.source is shipped.source for m in by_name[name].reached
                ):
                    return document.span(place)
        return None


def _is_simulated(rule: Rule) -> bool:
    return rule.words.get("level") == "simulation"


def is_idle(policy: Policy, rule: Rule) -> bool:
    if rule.kind == "score" and weight_of(policy, rule) == 0:
        return True
    when = simplifier_of(policy).simplify(rule.terms["when"]) if "when" in rule.terms else None
    return rule.block.module.shipped and when is not None and when.op == Op.CONST and when.value is False


def _is_same_note(comparison: Comparison, ours: Rule, theirs: Rule) -> bool:
    """What a config has that is not modelled is known by its name, however its note is worded."""
    is_namesake = ours.name == theirs.name and ours.words.get("level") == "not_evaluated"
    return comparison.changed_keys(ours, theirs) in ([], ["text"] * is_namesake)
