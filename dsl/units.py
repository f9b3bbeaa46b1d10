"""Which types may be combined, and the mend where they may not."""

from ..core.diagnostics import Diagnostic, InputError, Label, Span, fail, suggest
from .syntax import COMPARISONS
from .terms import Term, const
from .types import BOOL, FLOAT, RATIO, TEXT, Bool, List, Map, Nothing, Number, Text, Type, Unit, common, describe, spell

ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "divide", "div": "div", "mod": "mod"}

_UNITLESS = ("plain", "ratio", "zero")
_VERBS = {"+": "add {1} to {0}", "-": "subtract {1} from {0}", "*": "multiply {0} by {1}"}
_SUFFIXES = {"cpu": ("cpu", "m"), "bytes": ("Gi", "Mi"), "duration": ("s", "min"), "percent": ("%",)}


def as_float(term: Term) -> Term:
    if isinstance(term.type, Number) and term.type.whole:
        return Term("float", Number(term.type.unit, whole=False), term.span, (term,))
    return term


def as_fraction(term: Term) -> Term:
    """65% as 0.65."""
    if isinstance(term.type, Number) and term.type.unit == "percent":
        return Term("divide", RATIO, term.span, (as_float(term), const(100.0, FLOAT, term.span)))
    return term


def converted(term: Term, type: Type) -> Term:
    return as_float(term) if isinstance(type, Number) and not type.whole else term


def unify(terms: list[Term], what: str) -> tuple[Type, list[Term]]:
    """Brings terms to one type. `what` ends the sentence "cannot ...", with `{0}` and `{1}` for two types."""
    if RATIO in (term.type for term in terms):
        terms = [as_fraction(term) for term in terms]
    type: Type = Nothing()
    for term in terms:
        if (joined := common(type, term.type)) is None:
            raise mismatch(what, next((t for t in terms if not common(t.type, term.type)), terms[0]), term)
        type = joined
    return type, [converted(term, type) for term in terms]


def mismatch(what: str, left: Term, right: Term) -> InputError:
    is_units = isinstance(left.type, Number) and isinstance(right.type, Number)
    message = "cannot " + what.format(describe(left.type), describe(right.type))
    mends = [unit_mend(left.type, right, left.span.text), unit_mend(right.type, left, right.span.text)]
    mend = next(filter(None, reversed(mends) if left.type == TEXT and left.op != "const" else mends), None)
    if is_units and not mend:
        mend = "if you mean the bare numbers, drop the units with `number(...)`"
    if what.startswith("add") and TEXT in (left.type, right.type):
        mend = "turn the other into text with `text(...)`"
    label = Label(right.span, describe(right.type))
    return InputError(
        Diagnostic("unit-mismatch" if is_units else "wrong-type", message, left.span, mend, labels=(label,))
    )


def unit_mend(wanted: Type, given: Term, other: str = "") -> str | None:
    written = given.span.text.strip("'\"")
    is_literal = given.op == "const" and written[:1].isdigit()
    match wanted, given.type:
        case Number("duration"), Number("cpu") if is_literal:
            return f"`m` means millicores: write `{written}in`"
        case Number("bytes"), Number("cpu") if is_literal:
            return f"`m` means millicores: write `{written[:-1]}Mi`"
        case Number("percent"), Number("plain", False) if is_literal and given.value <= 1:
            return f"write `{given.value * 100:g}%`"
        case Number("cpu"), Number("plain") if is_literal:
            return f"give the unit: `{given.value * 1000:.0f}m` is {written} cpu"
        case Number(unit), Number("plain") if is_literal and unit in _SUFFIXES:
            return "give the unit: " + " or ".join(f"`{written}{suffix}`" for suffix in _SUFFIXES[unit])
        case Number("cpu" | "bytes" | "amount" as unit), Number("percent") if other:
            whole = {"cpu": ".cpu", "bytes": ".memory", "amount": "[r]"}[unit]
            return f"say of what: `{other} / node.allocatable{whole}` is a ratio, which compares with `{written}`"
        case Number("percent"), Number("plain") if other:
            return f"if it counts percent points, write `percent({written})`"
        case Number("duration"), Number("time"):
            return "a duration is the difference of two times, as in `now - pod.bound_at`"
        case Number(), Text() if is_literal:
            return "remove the quotes"
        case Number(), Text() if given.op != "const":
            return f"read the text as a number: `... as {spell(wanted)}`"
        case Text(), Number() | Bool() if given.op == "const":
            return f'put it in quotes: `"{written}"`'
        case Number(), Bool():
            return "write `if ... then 1 else 0`"
    return None


def require_number(term: Term, user: str) -> Number:
    if isinstance(term.type, Nothing):
        return Number("zero")
    if not isinstance(term.type, Number):
        message = f"`{user}` needs a number, but this is {describe(term.type)}"
        mend = "pick one entry, as in `.cpu`" if isinstance(term.type, Map) else unit_mend(FLOAT, term)
        raise fail("wrong-type", message, term.span, mend)
    return term.type


def arithmetic(symbol: str, left: Term, right: Term, span: Span) -> Term:
    what = _VERBS.get(symbol, "divide {0} by {1}")
    if symbol == "+" and any(isinstance(side.type, Text | List) for side in (left, right)):
        type, sides = unify([left, right], what)
        return Term("concat", TEXT if isinstance(type, Text) else type, span, tuple(sides))
    a, b = require_number(left, symbol), require_number(right, symbol)
    unit: Unit | None
    if symbol in "+-" and "time" in (a.unit, b.unit):
        unit = _time_unit(symbol, a.unit, b.unit)
    elif symbol in ("+", "-", "mod"):
        type, (left, right) = unify([left, right], what)
        unit = type.unit if isinstance(type, Number) else "zero"
    elif symbol == "*" and "percent" in (a.unit, b.unit):
        kept, share = (left, right) if b.unit == "percent" else (right, left)
        product = arithmetic("*", kept, as_fraction(share), span) if a.unit != b.unit else None
        if product and isinstance(product.type, Number) and product.type.unit == "plain":
            product.type = RATIO
        return product or Term("mul", Number("percent", False), span, (as_float(kept), as_fraction(share)))
    elif symbol == "/" and b.unit == "percent" and a.unit != "percent":
        right, unit = as_fraction(right), a.unit
    elif symbol == "/" and a.unit == b.unit == "plain" and right.op == "const":
        unit = "plain"  # `n / 2` is a half, not a share
    else:
        unit = _product_unit(a.unit, b.unit) if symbol == "*" else _quotient_unit(symbol, a, b)
    if unit is None:
        raise mismatch(what, left, right)
    whole = symbol != "/" and all(require_number(side, symbol).whole for side in (left, right))
    if symbol in ("div", "mod") and not whole:
        raise _not_whole(symbol, right if a.whole else left)
    return Term(
        ARITHMETIC[symbol], Number(unit, whole), span, (left, right) if whole else (as_float(left), as_float(right))
    )


def _time_unit(symbol: str, a: Unit, b: Unit) -> Unit | None:
    if a == b:
        return "duration" if symbol == "-" else None
    other = b if a == "time" else a
    return "time" if other in ("duration", "zero") and (a == "time" or symbol == "+") else None


def _product_unit(a: Unit, b: Unit) -> Unit | None:
    if "time" in (a, b) or (a not in _UNITLESS and b not in _UNITLESS):
        return None
    return a if a not in _UNITLESS else b if b not in _UNITLESS else "ratio" if a == b == "ratio" else "plain"


def _quotient_unit(symbol: str, a: Number, b: Number) -> Unit | None:
    if "time" in (a.unit, b.unit):
        return None
    if b.unit in _UNITLESS and a.unit not in _UNITLESS:
        return a.unit
    return ("ratio" if symbol == "/" else "plain") if common(a, b) else None


def _not_whole(symbol: str, term: Term) -> InputError:
    for part in term.walk():
        if part.op == "param" and isinstance(part.type, Number) and not part.type.whole and part.type.unit == "percent":
            message = f"`{part.value}` must be a whole percentage, since it is used with `{symbol}`"
            return fail("wrong-type", message, part.args[0].span, "round it")
    mend = "use `/`, or make it whole first with `trunc(...)` or `round(...)`"
    return fail("wrong-type", f"`{symbol}` needs whole numbers, but this may have a fraction", term.span, mend)


def comparison(symbol: str, left: Term, right: Term, span: Span) -> Term:
    if any(side.op == "const" and side.value is None for side in (left, right)):
        raise fail("wrong-type", "nothing compares with `missing`", span, "write `is missing` or `is not missing`")
    check_choice(left.type, right)
    check_choice(right.type, left)
    type, sides = unify([left, right], "compare {0} with {1}")
    if symbol not in ("==", "!=") and not isinstance(type, Number | Text | Nothing):
        raise fail("wrong-type", f"`{symbol}` orders numbers and text, not {describe(type)}", span, "use `==` or `!=`")
    return Term(COMPARISONS[symbol], BOOL, span, tuple(sides))


def check_choice(type: Type, term: Term) -> None:
    """A word that is not among the choices can never be equal, so it is a slip."""
    for literal in term.args if term.op == "list" else (term,):
        if isinstance(type, Text) and type.choices and literal.op == "const" and isinstance(literal.value, str):
            if literal.value in type.choices:
                continue
            mend = suggest(literal.value, type.choices)
            raise fail("unknown-name", f"`{literal.value}` is not one of the choices", literal.span, mend)
