"""The pattern of one column of a table, and how well a cell fits it."""

import re
from collections import Counter
from collections.abc import Collection
from enum import Enum, auto

LEAST_CELLS = 5  # fewer show no usual length or range
FAR_RANGES = 3
SENTENCE_WORDS = 9  # from here on it is no name, however it is written
NUMBER, WORDS = "9", "a"
_NUMBER = re.compile(r"(?!\d\d?\.\d\d?\.)[-+−(]*[$€£]?[.,]?\d[\d.,'’\s]*(e[+-]?\d+)?[%)]?")
_DIGITS = re.compile(r"\d+([.,]\d+)?")
_PROSE = re.compile(r"[:?{\[©]|^[#*]|\w{4}\.$")


class Fit(Enum):
    """How a cell compares with the other cells of its column."""

    SAME_SHAPE = auto()  # a number among numbers, a date among dates, "Site 7" among such codes
    SEEN = auto()  # a label that recurs
    MISSING = auto()  # "NA" or the like
    NO_SIGN = auto()  # free text, or a blank among blanks
    GAP = auto()  # a blank, in a column that seldom has one
    UNSEEN = auto()  # a new label, where labels recur
    LONG = auto()  # a phrase, far longer than the labels
    FAR = auto()  # a number far outside the others' range
    OTHER_SHAPE = auto()  # "<5" or a date among numbers, or a number among words
    ODD = auto()  # words among numbers, or a sentence's punctuation among labels


def shape_of(text: str) -> str:
    if _NUMBER.fullmatch(text):
        return NUMBER
    shape, digits = _DIGITS.subn("0", text)
    return shape if digits else WORDS


def number_of(text: str) -> float | None:
    try:
        return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None
    except ValueError:
        return None


def is_year(value: float) -> bool:
    return 1900 <= value <= 2100 and value.is_integer()


class ColumnPattern:
    """It is asked about its own cells, so one that occurs only once has not been seen."""

    def __init__(self, cells: list[str], missing: Collection[str], is_full: bool) -> None:
        self.missing, self.is_full = missing, is_full
        cells = [cell.lower() for cell in cells]
        # A second header row may repeat a name of the first.
        cells = [cell for row, cell in enumerate(cells) if not (row == 1 and cell == cells[0])]
        filled = [cell for cell in cells if cell not in missing]
        self.counts, self.shapes = Counter(filled), Counter(map(shape_of, filled))
        usual = [shape for shape, n in self.shapes.items() if n > 1 and 2 * n >= len(filled)]
        self.shape = next((shape for shape in usual if shape != WORDS), WORDS)
        self.numbers = sorted(value for value in map(number_of, filled) if value is not None)
        self.holds_years = all(map(is_year, self.numbers))
        # A few cells that occur once may be titles and notes; more make it free text.
        recurring = sum(count > 1 for count in self.counts.values())
        self.is_closed = recurring > 0 and len(self.counts) - recurring <= min(4, len(filled) / 4)
        self.is_ticks = recurring == 1 and self.is_closed and cells.count("") > 2
        self.lengths = sorted(map(len, filled))
        self.has_prose = 3 * sum(bool(_PROSE.search(cell)) for cell in filled) > len(filled)

    def fit(self, written: str) -> Fit:
        cell = written.lower()
        if cell in self.missing:
            if any(map(str.isalnum, cell)):
                return Fit.MISSING
            return Fit.GAP if not cell and self.is_full else Fit.NO_SIGN
        shape = shape_of(cell)
        if shape == self.shape != WORDS and (shape == NUMBER or self.counts[cell] < 2):
            return Fit.FAR if self._is_far(cell) else Fit.SAME_SHAPE
        if self.counts[cell] > 1:  # in a column of ticks, that may be the column's own name
            return Fit.NO_SIGN if self.is_ticks else Fit.SEEN
        if self.shape != WORDS:
            is_value = shape == NUMBER or cell.lstrip("<>≤≥~= ")[:1].isdigit()
            return Fit.OTHER_SHAPE if is_value else Fit.ODD
        if shape == NUMBER and self.shapes[NUMBER] == 1:
            return Fit.OTHER_SHAPE
        if len(self.lengths) >= LEAST_CELLS:
            if _PROSE.search(cell) and not self.has_prose:
                return Fit.ODD
            if self._is_long(written):
                return Fit.LONG
        return Fit.UNSEEN if self.is_closed else Fit.NO_SIGN

    def _is_far(self, cell: str) -> bool:
        if (value := number_of(cell)) is None or len(self.numbers) < LEAST_CELLS:
            return False
        low, high = self.numbers[1], self.numbers[-2]
        reach = FAR_RANGES * max(high - low, abs(low), abs(high))
        return not low - reach <= value <= high + reach

    def _is_long(self, written: str) -> bool:
        words = written.split()
        is_name = words[-1][0].isupper() and len(words) < SENTENCE_WORDS
        return len(written) > 2 * self.lengths[len(self.lengths) * 2 // 3] + 4 and not is_name
