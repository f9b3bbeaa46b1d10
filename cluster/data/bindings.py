"""What a policy's inputs are bound to. Data is read when a policy first asks for it, as the type that it declares."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...core.diagnostics import Diagnostic, InputError, fail
from ...dsl.terms.inputs import Input
from .cells import Untyped, typed


class Data:
    def __init__(self, read: Callable[[Input], Untyped]) -> None:
        self._read = read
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

    def under(self, given: Mapping[str, Data]) -> "Bindings":
        return Bindings((partial(_by_name, given), *self.finders), self.named) if given else self

    def find(self, wanted: Input) -> Data | None:
        return next(filter(None, (finder(wanted) for finder in self.finders)), None)

    def value(self, wanted: Input) -> Any:
        if data := self.find(wanted):
            return data.typed(wanted)[0]
        if wanted.optional:
            return None
        raise _unbound(wanted)

    def warnings(self, wanted: Iterable[Input]) -> list[Diagnostic]:
        """Reads those that are bound."""
        found = (warning for each in wanted if (data := self.find(each)) for warning in data.typed(each)[1])
        return list(dict.fromkeys(found))


def _by_name(given: Mapping[str, Data], wanted: Input) -> Data | None:
    return given.get(wanted.name)


def _unbound(wanted: Input) -> InputError:
    origin, advice = wanted.origin, f"give it with `--input {wanted.name}=FILE`"
    if origin.query:
        advice = f"run its query with `--prometheus URL`, or {advice}"
    elif origin.config_map:
        advice = f"add the ConfigMap `{origin.config_map}` to the dump, or {advice}"
    elif origin.kind:
        advice = f"add the objects of the kind `{origin.kind}` to the dump, or {advice}"
    else:
        advice += ", or under `inputs` in the project's settings, a test case or a timeline"
    return fail("unbound-input", f"the input `{wanted.name}` is not bound", wanted.span, advice)
