"""Dice notation, from text to terms.

roll  = [sign] part {sign part}
part  = number | [number] "d" (number | "%") {"!" | keep | target}
keep  = ("k" | "kh" | "kl" | "dh" | "dl") [number]
target = (">=" | ">" | "<=" | "<" | "=") number
"""

import operator
import re
from dataclasses import dataclass, replace

from ...errors import RuleError

MAX_LENGTH = 100
MAX_DICE = 100
MAX_NUMBER = 9999

# What is thrown for one die of so many sides.
THROWN_AS = {
    2: ("d6",),
    3: ("d6",),
    **{sides: (f"d{sides}",) for sides in (4, 6, 8, 10, 12, 20)},
    100: ("d100", "d10"),
}
COMPARISONS = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}
_TOKEN = re.compile(r"[0-9]+|[<>]\s*=|\S")
_PHONE_SIGNS = {"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "≥": ">=", "≤": "<="}


class NotationError(RuleError):
    def __init__(self, text: str, index: int, problem: str) -> None:
        self.position = index + 1
        super().__init__(f"{problem} At position {self.position}: {text[:index]}▸{text[index:]}")


@dataclass(frozen=True)
class Term:
    count: int
    sides: int
    sign: int = 1
    explodes: bool = False
    keep: tuple[str, int] | None = None  # "kh", "kl", "dh" or "dl", and how many
    target: tuple[str, int] | None = None  # count the dice that meet it, instead of adding them

    def __str__(self) -> str:
        extras = "".join(
            f"{word}{number}" for word, number in filter(None, (self.keep, self.target))
        )
        sides = "%" if self.sides == 100 else self.sides
        return f"{self.count}d{sides}{'!' * self.explodes}{extras}"

    def score(self, value: int) -> int:
        return int(COMPARISONS[self.target[0]](value, self.target[1])) if self.target else value

    def kept(self, thrown: int) -> range:
        """The ranks, lowest die first, that count."""
        if self.keep is None:
            return range(thrown)
        how, number = self.keep
        return {
            "kh": range(thrown - number, thrown),
            "kl": range(number),
            "dh": range(thrown - number),
            "dl": range(number, thrown),
        }[how]


@dataclass(frozen=True)
class Expression:
    terms: tuple[Term, ...]
    bonus: int

    def __str__(self) -> str:
        dice = "".join(f"{'+' if term.sign > 0 else '-'}{term}" for term in self.terms)
        return dice.removeprefix("+") + (f"{self.bonus:+}" if self.bonus else "")


def parse(text: str) -> Expression:
    if len(text) > MAX_LENGTH:
        raise RuleError(f"A roll can be {MAX_LENGTH} characters long, and this is {len(text)}.")
    return _Parser(text).expression()


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = [
            (match.start(), _PHONE_SIGNS.get(match[0], "".join(match[0].lower().split())))
            for match in _TOKEN.finditer(text)
        ] + [(len(text), "")]
        self._at = 0

    def expression(self) -> Expression:
        terms: list[Term] = []
        bonus = 0
        sign = self._take("+", "-") or "+"
        while sign:
            start = self._at
            part = self._part(1 if sign == "+" else -1)
            if isinstance(part, int):
                bonus += part
            else:
                terms.append(part)
            if sum(term.count for term in terms) > MAX_DICE:
                raise self._error(f"A roll can have at most {MAX_DICE} dice.", start)
            sign = self._take("+", "-")
        if self._next in COMPARISONS:
            raise self._error("A target goes straight after its dice, as in 10d6>=5.")
        if self._next:
            raise self._error("Expected + or - here.")
        if not terms:
            raise self._error("A roll needs some dice, such as 2d6.", 0)
        return Expression(tuple(terms), bonus)

    def _part(self, sign: int) -> Term | int:
        start = self._at
        count = self._number()
        if not self._take("d"):
            if count is None:
                raise self._error("Expected dice such as 2d6, or a number.")
            return sign * count
        if count == 0:
            raise self._error("Roll at least one die.", start)
        start = self._at
        sides = 100 if self._take("%") else self._number()
        if sides is None or sides not in THROWN_AS:
            known = ", ".join(map(str, THROWN_AS))
            raise self._error(f"Expected the die's sides: {known} or %.", start)
        return self._extras(Term(count or 1, sides, sign))

    def _extras(self, term: Term) -> Term:
        while True:
            start = self._at
            if not term.explodes and self._take("!"):
                term = replace(term, explodes=True)
            elif not term.keep and (verb := self._take("k", "d")):
                end = self._take("h", "l")
                if verb == "d" and not end:
                    raise self._error("Write dl or dh to drop dice, or + to add more.", start)
                number = self._number()
                term = replace(term, keep=(verb + (end or "h"), 1 if number is None else number))
                if number == 0 or not 0 < len(term.kept(term.count)) <= term.count:
                    action = "keep" if verb == "k" else "drop"
                    problem = f"Cannot {action} {1 if number is None else number} of {term.count}."
                    raise self._error(problem, start)
            elif not term.target and (comparison := self._take(*COMPARISONS)):
                number = self._number()
                if number is None:
                    raise self._error("Expected the number to compare each die with.")
                term = replace(term, target=(comparison, number))
            else:
                return term

    @property
    def _next(self) -> str:
        return self._tokens[self._at][1]

    def _take(self, *wanted: str) -> str:
        token = self._next if self._next in wanted else ""
        self._at += bool(token)
        return token

    def _number(self) -> int | None:
        if not (self._next.isascii() and self._next.isdigit()):
            return None
        if int(self._next) > MAX_NUMBER:
            raise self._error(f"Numbers go up to {MAX_NUMBER}.")
        return int(self._take(self._next))

    def _error(self, problem: str, token: int | None = None) -> NotationError:
        index = self._tokens[self._at if token is None else token][0]
        return NotationError(self._text, index, problem)
