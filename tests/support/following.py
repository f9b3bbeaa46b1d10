"""Expressions on a world that takes events, against the same on a fresh one."""

from functools import cache

from schedpolicy.cluster.policies import load_source
from schedpolicy.core.diagnostics import Source
from schedpolicy.dsl.loader import check_expression
from schedpolicy.dsl.simplifiers import simplifier_of
from schedpolicy.dsl.terms.term import Fault
from schedpolicy.engine.columns.column import value_at
from schedpolicy.engine.evaluator.program import Program
from schedpolicy.engine.world.world import World
from support.random_expressions import DEFINITIONS


def plain(value):
    return "fault" if isinstance(value, Fault) else value


def values_in(world, program, terms, pod):
    variables, size = world.variables(node=world.all_nodes, pod=pod, chance=5), len(world.nodes)
    variables["feasible"] = world.members(world.all_nodes.data)
    columns = [program.evaluate(term, variables, size) for term in terms]
    return [[plain(value_at(column, row)) for row in range(size)] for column in columns]


@cache
def definitions():
    return load_source(Source("test.policy", "policy test" + DEFINITIONS))


def checked(texts):
    return [check_expression(definitions(), Source("expression", text)) for text in texts]


def assert_values_follow(story, texts, batches, in_place=False):
    terms = checked(texts)
    world = World(story.snapshot(), story.incoming(), story.now)
    if in_place:
        world.edit_tables_in_place()
    program = Program(world, simplifier_of(definitions()))
    for kinds in [(), *batches]:
        world.apply(*story.events(kinds))
        if story.incoming():
            fresh, pod = World(story.snapshot(), story.incoming(), story.now), story.incoming()[0]
            wanted = values_in(fresh, Program(fresh, simplifier_of(definitions())), terms, pod)
            for text, found, expected in zip(texts, values_in(world, program, terms, pod), wanted, strict=True):
                assert found == expected, text
            assert (world.snapshot.nodes, world.snapshot.pods) == (story.snapshot().nodes, story.snapshot().pods)
