"""What a policy's inputs are bound to. Data is read when a policy first asks for it, as the type that it declares."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ...core.diagnostics import Diagnostic, InputError, suggest
from ...dsl.policy import Policy
from ...dsl.simplifiers import inputs_read
from ...dsl.terms.inputs import Input, Origin
from .cells import Untyped, typed

UNBOUND, UNDECLARED = "unbound-input", "undeclared-input"
_NO_ORIGIN = Origin()


class Data:
    def __init__(self, read: Callable[[Input], Untyped], origin: Origin = _NO_ORIGIN, is_renamed: bool = False) -> None:
        """`origin` names the objects that it is from. `--anonymize` has renamed it if `is_renamed`."""
        self._read, self.origin, self.is_renamed = read, origin, is_renamed
        self._values: dict[str, tuple[Any, list[Diagnostic]]] = {}

    def typed(self, wanted: Input) -> tuple[Any, list[Diagnostic]]:
        """Its value, and the warnings. Raises InputError."""
        if wanted not in self._values:
            self._values[str(wanted)] = typed(self._read(wanted), wanted)
        return self._values[wanted]


Finder = Callable[[Input], Data | None]


@dataclass(frozen=True)
class Bindings:
    finders: tuple[Finder, ...] = ()  # the first that has an input gives it
    named: tuple[str, ...] = ()  # by the user, for this run
    left_out: frozenset[str] = frozenset()  # of a snapshot. They had data, so even an optional one is not missing

    def under(self, given: Mapping[str, Data]) -> "Bindings":
        return Bindings((partial(_by_name, given),)).over(self) if given else self

    def over(self, other: "Bindings") -> "Bindings":
        return Bindings((*self.finders, *other.finders), (*self.named, *other.named), self.left_out | other.left_out)

    def naming(self, *names: str) -> "Bindings":
        return replace(self, named=(*self.named, *names))

    def find(self, wanted: Input) -> Data | None:
        return next(filter(None, (finder(wanted) for finder in self.finders)), None)

    def value(self, wanted: Input) -> Any:
        if data := self.find(wanted):
            return data.typed(wanted)[0]
        if lack := self._lack(wanted):
            raise InputError(lack)
        return None

    def unbound(self, wanted: Sequence[Input]) -> list[Diagnostic]:
        """As warnings, for a command that can do without them."""
        lacks = (self._lack(each) for each in wanted if not self.find(each))
        return [replace(lack, severity="warning") for lack in lacks if lack]

    def _lack(self, wanted: Input) -> Diagnostic | None:
        if wanted.name in self.left_out:
            message = f"the snapshot left out the input `{wanted.name}`"
            return Diagnostic("not-saved", message, wanted.span, f"give it with `--input {wanted.name}=FILE`")
        return None if wanted.optional else _unbound(wanted)

    def warnings(self, policies: Sequence[Policy]) -> list[Diagnostic]:
        """Reads what is bound for these policies' rules, so that a mistake in it is raised before they run."""
        wanted = (each for policy in policies for each in inputs_read(policy, policy.rules))
        found = [warning for each in wanted if (data := self.find(each)) for warning in data.typed(each)[1]]
        declared = [each.name for policy in policies for each in policy.inputs]
        for name in (name for name in self.named if name not in declared):
            message = f"`{name}` is bound, but the policy has no such input"
            advice = suggest(name, declared) or "give the policy that reads it with `-p`"
            found.append(Diagnostic(UNDECLARED, message, help=advice, severity="warning"))
        return list(dict.fromkeys(found))

    def revised(self, warnings: Sequence[Diagnostic], policies: Sequence[Policy]) -> list[Diagnostic]:
        """For a run that has more policies than those for which `warnings` were gathered."""
        return list(dict.fromkeys([*(each for each in warnings if each.code != UNDECLARED), *self.warnings(policies)]))


def _by_name(given: Mapping[str, Data], wanted: Input) -> Data | None:
    return given.get(wanted.name)


def _unbound(wanted: Input) -> Diagnostic:
    origin, advice = wanted.origin, f"give it with `--input {wanted.name}=FILE`"
    if origin.query:
        advice = f"run its query with `--prometheus URL`, or {advice}"
    elif origin.config_map:
        advice = f"add the ConfigMap `{origin.config_map}` to the dump or the cluster, or {advice}"
    elif origin.kind:
        advice = f"add the objects of the kind `{origin.kind}` to the dump or the cluster, or {advice}"
    else:
        advice += ", or under `inputs` in the project's settings, a test case or a timeline"
    return Diagnostic(UNBOUND, f"the input `{wanted.name}` is not bound", wanted.span, advice)
