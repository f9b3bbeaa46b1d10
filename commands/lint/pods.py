"""What lint's rules for workloads say of the pods that `explain` was asked about."""

import re
from collections.abc import Iterator, Sequence

from ...cluster.model import Pod, Snapshot
from ...cluster.store import Dump
from ...cluster.workload_model import Workload, Written
from ...core.diagnostics import Diagnostic, quoted
from ...core.quantities import show_amount
from ...inputs.project import find_project

MOST_BYTES = 2**20  # a longer file is a dump, which nobody wrote, and is slow to read with positions
FEWEST_BYTES, MOST_MILLICORES = 10_000, 10**9
_ODD_QUANTITY = re.compile(
    rb"""(memory|storage|hugepages-\w+)["']?\s*:\s*["']?([\d.]+m|\d{1,4})(?![\w.])|cpu["']?\s*:\s*["']?[\d.]+[KMGT]"""
)
_NOT_TEXT = re.compile(r"true|false|yes|no|on|off|y|n|[+-]?\.?\d[\da-fxo_]*\.?[\de_+-]*", re.IGNORECASE)


def findings_about(workloads: Sequence[Workload], cluster: Snapshot) -> list[Diagnostic]:
    """A manifest is linted only if there are signs of a finding, since loading the rules would slow every start."""
    found, files = list[Diagnostic](), dict[str, Written]()
    for workload in workloads:
        written, pods = workload.written, workload.pods[:1] + workload.pods[1:][-1:]
        own = [each for pod in pods for each in _in_facts(workload, pod)]
        if not 0 < len(written.data) <= MOST_BYTES:
            found += own
        elif own or any(_has_signs(pod, written.data) for pod in pods):
            files[written.name] = written
    if not (found or files):
        return []
    project = find_project()
    found = [each for each in dict.fromkeys(found) if project.lint_levels.get(each.code) != "off"]
    if files:
        from .manifests import findings_in

        sources = (Dump(each.name, each.data).source for each in files.values())
        found += [each for source in sources for each in findings_in(source, cluster, project)]
    return sorted(found, key=lambda each: each.code == "missing-requests")  # it is the commonest, and matters least


def _has_signs(pod: Pod, text: bytes) -> bool:
    selectors = (pod.node_selector, *(term["labels"] for term in pod.required_node_terms or ()))
    values = {*pod.labels.values(), *(value for each in selectors for one in each for value in one["values"])}
    unquoted = (
        rb"[:\[,-]\s*%b\s*([,}\]#]|$)" % re.escape(each).encode() for each in values if _NOT_TEXT.fullmatch(each)
    )
    return bool(pod.request_parts or _ODD_QUANTITY.search(text) or any(re.search(u, text, re.M) for u in unquoted))


def _in_facts(workload: Workload, pod: Pod) -> Iterator[Diagnostic]:
    """The same rules, as far as the totals of a pod without a manifest show them."""
    name = f"{workload.namespace}/{workload.name}"

    def warning(rule: str, message: str, advice: str) -> Diagnostic:
        return Diagnostic(rule, f"{name} {message}", help=advice, severity="warning")

    for verb, amounts in (("requests", pod.requests), ("is limited to", pod.limits)):
        for resource, amount in amounts.items():
            if verb != "requests" and pod.requests.get(resource) == amount:
                continue
            if resource in ("memory", "ephemeral-storage") and 0 < amount < FEWEST_BYTES:
                message = f"{verb} only {amount:,} byte{'s' * (amount > 1)} of {resource}"
                yield warning("suspicious-quantity", message, "write `Mi`, since `m` means thousandths of a byte")
            elif resource == "cpu" and amount >= MOST_MILLICORES:
                yield warning(
                    "suspicious-quantity", f"{verb} {show_amount(resource, amount)}", "write `m` for millicores"
                )
    for key in (each["key"] for each in pod.spread_constraints if not each["selector"]):
        advice = "select the pod's own labels under `labelSelector.matchLabels`"
        yield warning("spread-selects-nothing", f"spreads over `{key}` with a selector that counts no pods", advice)
    if absent := [each for each in ("cpu", "memory") if not any(key.endswith(each) for key in pod.requests)]:
        advice = "set `resources.requests`; until then it reserves none"
        yield warning("missing-requests", f"does not request {quoted(absent)}", advice)
