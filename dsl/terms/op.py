"""Every operation that a term can stand for."""

from enum import StrEnum, auto


class Op(StrEnum):
    """Python 3.11 is slow to look a member up, so code that runs for every term or value names it once beforehand."""

    # These decide for themselves what is evaluated.
    CONST = auto()  # the term's `value`
    VAR = auto()  # the variable named `value`
    NAMED = auto()  # its argument, reached through the definition named `value`, or with None, through a local name
    PARAM = auto()  # its argument, which is the value of the param named `value`
    RETYPED = auto()  # its argument, under another unit
    IF = auto()
    AND = auto()
    OR = auto()
    COALESCE = auto()
    IS_MISSING = auto()
    EACH = auto()  # for each item of the first argument, bound to `value`: the third, if the second holds
    SELECT = auto()  # of arguments in pairs: each second one, if the one before it holds

    # Only the engine can evaluate these.
    FIELD = auto()  # the fact `value` of its first argument. A second is its param, until simplifying binds that
    DOMAIN = auto()
    ALLOCATE = auto()  # of a node, a namespace, two lists of claims, the features and the most steps

    # The rest read all their arguments, and `operations.py` gives their meaning. On numbers and booleans:
    EQ = auto()
    NE = auto()
    LT = auto()
    LE = auto()
    GT = auto()
    GE = auto()
    NOT = auto()
    ADD = auto()
    SUB = auto()
    MUL = auto()
    DIVIDE = auto()
    DIV = auto()
    MOD = auto()
    NEGATE = auto()
    ABS = auto()
    LESSER = auto()
    GREATER = auto()
    FLOAT = auto()
    POINTS = auto()
    ROUND = auto()
    TRUNC = auto()
    CEIL = auto()
    FLOOR = auto()
    SQRT = auto()
    LN = auto()
    EXP = auto()
    POW = auto()
    RANDOM = auto()

    # On maps and records:
    RECORD = auto()
    MEMBER = auto()
    LOOKUP = auto()
    AMOUNT = auto()
    HAS_KEY = auto()
    KEYS = auto()
    MATCHES = auto()

    # On lists, and the first two also on text:
    CONCAT = auto()
    CONTAINS = auto()
    LIST = auto()
    ITEM = auto()
    COUNT = auto()
    SUM = auto()
    MEAN = auto()
    ANY = auto()
    ALL = auto()
    LEAST = auto()
    MOST = auto()
    FIRST = auto()
    LAST = auto()
    FLATTEN = auto()
    DISTINCT = auto()
    SORTED = auto()
    SORTED_BY = auto()
    MIN_BY = auto()
    MAX_BY = auto()
    PICK = auto()
    INDICES = auto()
    RANGE = auto()

    # On text, or giving it:
    READ_AS = auto()
    TEXT = auto()
    QUANTITY = auto()
    LENGTH = auto()
    AT_LEAST = auto()
    STARTS_WITH = auto()
    ENDS_WITH = auto()
    SPLIT = auto()
    JOIN = auto()
    TRIM = auto()


COMPARISON_OPS = {"==": Op.EQ, "!=": Op.NE, "<": Op.LT, "<=": Op.LE, ">": Op.GT, ">=": Op.GE}
