"""Runs `simulate` and `explain` for bare pods, on a placer that the test has built."""

from schedpolicy.cluster.workload_model import Workload
from schedpolicy.commands.explain import run as explaining
from schedpolicy.commands.simulate.run import Tally, simulation_of
from schedpolicy.engine.controllers.census import Census
from schedpolicy.engine.controllers.forecast import Forecaster
from schedpolicy.engine.controllers.play import Change


def _forecaster(placer):
    return Forecaster(Census(placer.world.snapshot), lambda *_: placer, placer.seed)


def simulate(placer, pods):
    tally = Tally()
    return simulation_of(_forecaster(placer).first(Change([Workload("Pod", "", "all", list(pods))]), tally), tally)


def explain(placer, workloads):
    return explaining.explain(_forecaster(placer), Change(workloads, as_new=True))
