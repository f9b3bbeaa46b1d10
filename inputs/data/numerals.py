"""A column of numbers as a spreadsheet shows them, to plain ones. The column as a whole tells its decimal sign."""

import re
from collections.abc import Sequence

_MONEY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD)"
_SHOWN = re.compile(
    rf"(?P<sign>[+-]?)\s*(?:(?P<before>{_MONEY})\s*)?(?P<late>-?)(?P<digits>[0-9](?:[0-9.,'\u2019\s]*[0-9])?|[.,][0-9]+)"
    rf"\s*(?:(?P<after>{_MONEY})|(?P<unit>[eE][+-]?[0-9]+|%|[A-Za-z]*))"
)
_FORMS = {
    sign: re.compile(rf"(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{other}'\u2019\s][0-9]{{3}})+)(?:[{sign}][0-9]+)?")
    for sign, other in (".,", ",.")
}


class Unclear(Exception):
    def __init__(self, row: int, message: str, advice: str) -> None:
        self.row, self.message, self.advice = row, message, advice


def plain_numbers(cells: Sequence[str], may_be_european: bool, is_whole: bool) -> list[str]:
    """What is no number is left as it is. Without `may_be_european`, `1.500` needs no other cell to be 1.5."""
    shown = {cell: match for cell in dict.fromkeys(cells) if (match := _SHOWN.fullmatch(_signed(cell)))}
    money = {match["before"] or match["after"]: cell for cell, match in reversed(shown.items())}
    if len(currencies := sorted(filter(None, money), key=lambda each: cells.index(money[each]))) > 1:
        message = f"this column has amounts in `{currencies[0]}` and in `{currencies[1]}`"
        raise Unclear(cells.index(money[currencies[1]]), message, "convert them to one currency")
    signs = {
        cell: [sign for sign in _FORMS if _FORMS[sign].fullmatch(match["digits"])] for cell, match in shown.items()
    }
    told = {possible[0] for possible in signs.values() if len(possible) == 1}
    plain = {}
    for cell, match in shown.items():
        possible, digits = signs[cell], match["digits"]
        if len(possible) == 2 and (mark := re.search("[.,]", digits)):
            possible = list(told or ["."] * (mark[0] == "." and not may_be_european))
            if not possible and is_whole and not digits.endswith("000"):
                possible = [sign for sign in _FORMS if sign != mark[0]]
            if len(possible) != 1:
                message = f"the `{mark[0]}` in `{cell}` may part thousands or decimals"
                whole, _, rest = digits.partition(mark[0])
                raise Unclear(cells.index(cell), message, f"write `{whole}{rest}` or `{whole}.{rest}0`")
        if possible:
            number = re.sub(rf"[^0-9{possible[0]}]", "", digits).replace(",", ".")
            plain[cell] = f"{match['sign']}{match['late']}{number}{match['unit'] or ''}"
    return [plain.get(cell, cell) for cell in cells]


def _signed(cell: str) -> str:
    """Accountants put what is negative in parentheses."""
    return f"-{cell[1:-1]}" if cell[:1] + cell[-1:] == "()" else cell.replace("\N{MINUS SIGN}", "-")
