"""One cluster, held by the engine and by the plain interpreter."""

import numpy as np

from schedpolicy.dsl.terms.simplifier import Simplifier
from schedpolicy.dsl.terms.term import Fault
from schedpolicy.engine.columns import limits
from schedpolicy.engine.columns.column import value_at
from schedpolicy.engine.evaluator.program import Program
from schedpolicy.engine.world.world import World
from support.interpreter import FAULT, Cluster, interpret
from support.random_clusters import random_cluster


class Pair:
    def __init__(self, rng):
        snapshot, self.incoming = random_cluster(rng, extreme=rng.random() < 0.5)
        self.rng, self.plain, self.world = rng, Cluster(snapshot, self.incoming), World(snapshot, self.incoming)
        self.program = Program(self.world, Simplifier())

    def compare(self, terms, on_all=False):
        world, size = self.world, len(self.world.nodes)
        for term in terms:
            is_whole = on_all or self.rng.random() < 0.5
            rows = range(size) if is_whole else sorted(self.rng.sample(range(size), self.rng.randint(1, size)))
            nodes = world.all_nodes if is_whole else world.some_nodes(np.array(rows))
            shared = {"pod": self.rng.choice(self.incoming[:2]), "chance": 5}
            variables = world.variables(node=nodes, feasible=world.members(nodes.data), **shared)
            try:
                value = self.program.evaluate(term, variables, len(rows))
            except limits.Oversized:
                assert limits.MOST_ITEMS < 100
                continue
            found = [FAULT if isinstance(v := value_at(value, i), Fault) else v for i in range(len(rows))]
            feasible = tuple(world.nodes[row] for row in rows)
            wanted = [interpret(term, self.plain.variables(node=n, feasible=feasible, **shared)) for n in feasible]
            assert found == wanted, term.span.source.text

    def place(self, pod):
        node = self.rng.choice(self.plain.nodes)
        self.world.placements.place(self.world.row_of(pod), self.world.row_of(node))
        self.plain = self.plain.with_pods(node, [*self.plain.pods_on[node], pod])

    def lift_some(self):
        rows = []
        for node in self.rng.sample(self.plain.nodes, min(self.plain.size, self.rng.choice((1, 1, 4)))):
            lifted = [pod for pod in self.plain.pods_on[node] if self.rng.random() < 0.6]
            self.plain = self.plain.with_pods(node, set(self.plain.pods_on[node]) - set(lifted))
            rows += map(self.world.row_of, lifted)
        self.world.placements.lift(rows := np.array(rows, np.intp))
        return rows
