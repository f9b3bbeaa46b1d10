"""An extender can only narrow what the scheduler would do. These are the rules that it cannot honour."""

from ...core.diagnostics import Diagnostic
from ...dsl.policy import Policy

SCHEDULER = "schedpolicy"


def scheduler_name(policy: Policy) -> str:
    return SCHEDULER


def refusals(policy: Policy) -> list[Diagnostic]:
    return []


def overruled(policy: Policy, scheduler: Policy) -> list[Diagnostic]:
    return []
