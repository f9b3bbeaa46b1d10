"""What would place a pod, in sentences."""

import shlex
from collections.abc import Iterator, Mapping, Sequence

from rich.text import Text

from ..cluster.markers import names_a_pool
from ..core.quantities import BINARY, exact_amount, unit_of
from ..engine.results import Edit, Fix, NewNodes
from .terminal import counted, line, some

_OWN_WORDS = ("a ", "an ", "one ", "the ", "dropping ", "deleting ", "uncordoning ")  # a field's name keeps its case


def fix_lines(fixes: Sequence[Fix], names_nodes: bool) -> Iterator[Text]:
    """Without `names_nodes`, they are all about one node."""
    if fixes and not names_nodes:
        ways = ", or ".join(f"with {' and '.join(_changes(fix, None))}{_asides(fix)}" for fix in fixes)
        yield line("  ", (f"It would {'win' if fixes[0].weights else 'fit'} {ways}.", "green"))
    elif fixes:
        yield line("  ", ("What would help", "bold"), ", the likeliest first" * (len(fixes) > 1))
        for fix in fixes:
            yield line("    ", (fix_sentence(fix), "green"))
            if new := fix.add_nodes:
                rivals = f" ({counted(new.rivals, 'other waiting pod')} may take the room first)" * bool(new.rivals)
                yield line("      ", (f"Try it: --add-nodes {shlex.quote(new.option)}{rivals}", "dim"))


def fix_sentence(fix: Fix) -> str:
    """Such as "nodeTaintsPolicy: Honor places all 3." """
    changes = list(_changes(fix, fix.node))
    is_plural = len(changes) > 1 or bool(fix.add_nodes and fix.add_nodes.count > 1)
    is_named = fix.labels or fix.uncordon or fix.add_nodes
    where = "" if fix.waiting > 1 or is_named else f" on {fix.node}"
    text = f"{' and '.join(changes)} place{'s' * (not is_plural)} {_share(fix)}{where}{_evicting(fix)}."
    return text[0].upper() + text[1:] if text.startswith(_OWN_WORDS) else text


def _asides(fix: Fix) -> str:
    share = f"places {_share(fix)}" * (fix.waiting > 1)
    aside = (share + _evicting(fix)).removeprefix(", ")
    return aside and f" ({aside})"


def _share(fix: Fix) -> str:
    if fix.places < fix.waiting:
        return f"{'at least ' * fix.or_more}{fix.places:,} of {fix.waiting:,}"
    return "it" if fix.waiting <= 1 else "both" if fix.waiting == 2 else f"all {fix.waiting:,}"


def _evicting(fix: Fix) -> str:
    return f", evicting {some(fix.victims, 2)}" if fix.victims else ""


def _changes(fix: Fix, node: str | None) -> Iterator[str]:
    yield from map(_edit, fix.edits)
    yield from map(str, fix.objects)
    for resource, amount in fix.requests.items():
        if fix.or_less and unit_of(resource) == "bytes" and amount > 100 * BINARY["Mi"]:
            amount -= amount % BINARY["Mi"]
        bound = " or less" * (fix.or_less and amount > 1)
        yield f"{'an' if resource[0] in 'aeio' else 'a'} {resource} request of {exact_amount(resource, amount)}{bound}"
    yield from (f"a toleration of {_taint(toleration)}" for toleration in fix.tolerations)
    for key, value in fix.labels.items():
        if node is None:
            yield f"the node's label {key} removed" if value is None else f"the node label {key}={value}"
        else:
            yield f"dropping the label {key} from {node}" if value is None else f"the label {key}={value} on {node}"
    if fix.uncordon:
        yield f"uncordoning {node}" if node else "the node uncordoned"
    if fix.add_nodes:
        yield _new_nodes(fix.add_nodes)
    yield from (f"{name} = {value}" for name, value in fix.params.items())
    yield from (f"a weight of {weight} for {rule}" for rule, weight in fix.weights.items())


def _edit(edit: Edit) -> str:
    if edit.value is None:
        return f"dropping {edit.was} from its {edit.field}"
    if edit.field == "priority":
        return f"a new PriorityClass of value {edit.value}"
    if edit.field == "resources":
        return f"a request for {edit.value} instead of {edit.was}"
    was = f" instead of {edit.was}" if edit.was and edit.field != "priorityClassName" else ""
    return f"{edit.field}: {edit.value}{was}" + (f" for {edit.topology_key}" if edit.topology_key else "")


def _new_nodes(new: NewNodes) -> str:
    nodes = "one more node" if new.count == 1 else f"{new.count:,} more nodes"
    key, _, value = (new.pool or "").partition("=")
    kind = f"of the pool {value}" if names_a_pool(key) else f"with {new.pool}" if key else f"like {new.like}"
    return f"{nodes} {kind}" + (f" in {new.zone}" if new.zone else "")


def _taint(toleration: Mapping[str, str]) -> str:
    return f"{toleration['key']}{'=' * bool(toleration['value'])}{toleration['value']}:{toleration['effect']}"
