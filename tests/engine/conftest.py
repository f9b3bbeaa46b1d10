import pytest

from schedpolicy.engine.evaluator import single_values
from schedpolicy.engine.evaluator.program import CACHE_SWITCH


@pytest.fixture(params=["on", "off"])
def caches(request, monkeypatch):
    monkeypatch.setenv(CACHE_SWITCH, request.param)
    monkeypatch.setattr(single_values, "CALLS_BEFORE_WRITING", 2)  # small clusters would seldom get there
