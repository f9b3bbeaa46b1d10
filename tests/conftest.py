from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, settings

from schedpolicy.core.memory import deep_stack

settings.register_profile("repeatable", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("repeatable")


@pytest.fixture(autouse=True, scope="session")
def as_deep_as_a_command():
    with deep_stack():
        yield


@pytest.fixture(autouse=True, scope="session")
def with_the_collector_of_a_command():
    """A server tunes it for good, and would walk all that earlier tests have left."""
    with (
        patch("schedpolicy.commands.serve.command.keep_pauses_short", lambda: None),
        patch("schedpolicy.commands.serve.rehearsal.collect_and_settle", lambda in_full: None),
    ):
        yield
