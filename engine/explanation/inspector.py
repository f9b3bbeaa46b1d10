"""Asks the program that decided for the value of any part of a rule, and shows it with its unit."""

from collections.abc import Sequence

import numpy as np

from ...core.quantities import unit_of
from ...dsl.policy import SortKey
from ...dsl.terms.display import show
from ...dsl.terms.op import Op
from ...dsl.terms.term import Term
from ...dsl.terms.types import AMOUNT, Number, Type
from ..columns.column import Column, Value, as_column, column_of, take, value_at
from ..columns.values import Single
from ..evaluator.program import Program
from ..world.world import Variables


def source_of(term: Term) -> str:
    """On one line, without its comments."""
    lines = [line for line in term.span.text.split("\n") if not line.lstrip().startswith("#")]
    return (
        " ".join(" ".join(lines).split())
        .replace("( ", "(")
        .replace(", )", ")")
        .replace(" )", ")")
        .replace("[ ", "[")
        .replace(", ]", "]")
    )


def key_source(key: SortKey) -> str:
    return f"desc({source_of(key.term)})" if key.descending else source_of(key.term)


def written(term: Term) -> Term:
    """Without the conversions that the checker put round it."""
    while term.args and term.op != Op.NAMED and term.args[0].span == term.span:
        term = term.args[0]
    return term


class Inspector:
    """Its variables hold one row."""

    def __init__(self, program: Program, variables: Variables) -> None:
        self.program, self.variables = program, variables

    def bound(self, name: str, value: Value) -> "Inspector":
        return Inspector(self.program, {**self.variables, name: value})

    def value(self, term: Term) -> Single:
        return value_at(self.program.evaluate(term, self.variables), 0)

    def values(self, term: Term, name: str, items: Sequence[Single], item_type: Type) -> list[Single]:
        """For each item as the variable `name`."""
        tables, first = self.program.world.tables, np.zeros(len(items), np.intp)
        variables = {key: take(value, first) for key, value in self.variables.items()}
        variables[name] = column_of(items, item_type, tables)
        result = self.program.evaluate(term, variables, len(items))
        return as_column(result, term.type, len(items), tables).to_list()

    def shown(self, term: Term) -> str:
        return show(self.value(term), self.type_of(term))

    def type_of(self, term: Term) -> Type:
        """An amount read through a computed key has the unit of the resource that the key now names."""
        if not (isinstance(term.type, Number) and term.type.unit == "amount"):
            return term.type
        found: Type = term.type
        for part in term.walk():
            if part.op in (Op.AMOUNT, Op.LOOKUP) and part.type == AMOUNT and part.args[1].free <= self.variables.keys():
                if not isinstance(resource := self.value(part.args[1]), str):
                    break
                found = Number(unit_of(resource))
                if found.unit != "plain":  # a name that says no unit may stand beside one that does
                    break
        return found


def one_row(variables: Variables, place: int) -> Variables:
    return {name: take(v, np.array([place])) if type(v) is Column else v for name, v in variables.items()}
