"""Whether a term's value can change when an input's texts are renamed along with the cluster's."""

from functools import cache

from ...dsl.terms.inputs import Input
from ...dsl.terms.op import Op
from ...dsl.terms.term import Term
from ...dsl.terms.types import NODE, Record, Text, has_free_text

# These pass texts on, or count them, without looking at them. Any other operation is taken to look.
_CARRYING = {Op.NAMED, Op.PARAM, Op.RETYPED, Op.IF, Op.COALESCE, Op.IS_MISSING, Op.SELECT, Op.RECORD}
_CARRYING |= {Op.LIST, Op.ITEM, Op.COUNT, Op.FIRST, Op.LAST, Op.FLATTEN, Op.INDICES}
_CARRYING_THE_FIRST = {Op.SORTED_BY, Op.MIN_BY, Op.MAX_BY}


class _LookedAt(Exception):
    pass


def depends_on_texts(top: Term, renamed: Input) -> bool:
    """It does not if they are only matched, whole, with nodes' names and labels. A pod may come from a manifest."""

    @cache
    def holds(term: Term, variables: frozenset[str]) -> bool:
        """Whether its value may hold such a text, given the variables that do."""
        if term.op is Op.VAR or type(term.value) is Input:
            is_source = term.value in variables if term.op is Op.VAR else term.value == renamed
            return is_source and has_free_text(term.type)
        if term.op is Op.EACH:
            items, guard, body = term.args
            inner = variables | {term.value} if holds(items, variables & items.free) else variables - {term.value}
            holds(guard, inner & guard.free)
            return holds(body, inner & body.free)
        held = [holds(arg, variables & arg.free) for arg in term.args]
        if not any(held):
            return False
        if term.op in (Op.EQ, Op.NE):
            is_blind = any(map(_is_of_a_node, term.args))
        elif term.op in (Op.LOOKUP, Op.HAS_KEY, Op.CONTAINS):
            is_blind = not isinstance(term.args[0].type, Text) and _is_of_a_node(term.args[1])
        elif term.op is Op.MEMBER:
            is_blind = isinstance(term.args[0].type, Record)  # a map's keys are renamed
        else:
            is_blind = term.op in _CARRYING or (term.op in _CARRYING_THE_FIRST and not held[1])
        if not is_blind:
            raise _LookedAt
        return has_free_text(term.type)

    try:
        return holds(top, frozenset())
    except _LookedAt:
        return True


def _is_of_a_node(text: Term) -> bool:
    """Its name or a label's value. An empty text is never renamed."""
    text = text.bare
    if text.op is Op.COALESCE:
        return all(_is_of_a_node(arg) or (arg.bare.op is Op.CONST and arg.bare.value == "") for arg in text.args)
    read, name = (text.args[0].bare, "labels") if text.op is Op.LOOKUP else (text, "name")
    return read.op is Op.FIELD and read.value == name and read.args[0].type == NODE
