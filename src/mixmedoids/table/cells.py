"""One column of any pandas dtype, as either quantities or distinct texts."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api import types

from mixmedoids.errors import CellTypeError, InputError, quoted

LARGEST_VALUE = 1e60  # squares and sums of anything smaller stay finite
NUMBER_KINDS = ("i", "u", "f")  # of a dtype: signed, unsigned, float
TRUTH = dict.fromkeys(("true", "t", "yes", "y", "1"), "true") | dict.fromkeys(
    ("false", "f", "no", "n", "0"), "false"
)
# A spreadsheet's errors. They are empty cells in every kind of column.
ERROR_WORDS = (
    "#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!",
    "#nv", "#wert!", "#bezug!", "#zahl!", "#valeur!", "#nom?", "#nombre!", "#n/d", "#¡div/0!",
    "#¡valor!", "#¡ref!", "#valor!", "#valore!", "#rif!", "#n/b", "#waarde!", "#verw!", "#deel/0!",
)  # fmt: skip
# Empty cells among numbers, dates or yes/no answers. Among labels, "NA" may be a label.
MISSING_WORDS = (
    "", "na", "n/a", "n.a.", "nan", "nat", "null", "<na>", "\\n", "missing", "?", "-", "--", "–",
    "—", ".", "..", "...", "0000-00-00", "0000-00-00 00:00:00", *ERROR_WORDS,
)  # fmt: skip
_INVISIBLE = re.compile("[\0\u200b\ufeff\u00ad]")
_NOISE = re.compile(r"^'(?=[=+@-])|(?<=\d)\.0+$|(?<=\w\w)\.$")


def tidy(label: str) -> str:
    """Drop the differences that typing and exports add: case, spaces, Unicode form, "1.0"."""
    if not label.isascii() or "\0" in label:
        label = unicodedata.normalize("NFKC", _INVISIBLE.sub("", label))
    return _NOISE.sub("", " ".join(label.split()).casefold())


def place(series: pd.Series, position: int) -> str:
    row = series.index[position] if series.index.name == "row" else position + 1
    return f"row {row}"


def as_text(value: Any) -> str:
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return value.hex() if isinstance(value, bytes) else str(value)


def plain(series: pd.Series) -> pd.Series:
    """Give Python objects and Arrow dictionaries the dtype that their values call for."""
    if isinstance(series.dtype, pd.ArrowDtype) and pa.types.is_dictionary(
        series.dtype.pyarrow_dtype
    ):
        return pd.Series(pa.array(series).to_pandas().array, series.index, name=series.name)
    if isinstance(series.dtype, pd.SparseDtype):
        return series.sparse.to_dense()
    if isinstance(series.dtype, pd.PeriodDtype):
        return series.dt.to_timestamp()
    if series.dtype == object:
        content = types.infer_dtype(series, skipna=True)
        if content in ("floating", "mixed-integer-float", "decimal"):
            return series.astype("Float64")
        if content in ("date", "datetime"):
            return pd.to_datetime(series, utc=True)
        return series.convert_dtypes()
    return series


def quantities(series: pd.Series) -> np.ndarray | None:
    """Return typed numbers as floats, and times as seconds; None for any other dtype."""
    dtype = series.dtype
    if dtype.kind in NUMBER_KINDS or (
        isinstance(dtype, pd.ArrowDtype) and types.is_numeric_dtype(dtype)
    ):
        if dtype.kind == "b":
            return None
        if isinstance(dtype, np.dtype):
            return np.asarray(series.array, np.float64)
        return series.to_numpy(np.float64, na_value=np.nan)
    if dtype.kind == "M":
        moments = pd.DatetimeIndex(series.array)
        naive = moments if moments.tz is None else moments.tz_convert(None)
        return (naive.to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    if dtype.kind == "m":
        return pd.TimedeltaIndex(series.array).to_numpy() / np.timedelta64(1, "s")
    if dtype.kind == "c":
        raise InputError(
            f"Complex data not supported: split column {quoted(series.name)} into two real ones."
        )
    return None


def check_finite(series: pd.Series, values: np.ndarray) -> None:
    if (wild := abs(values) > LARGEST_VALUE).any():
        row = int(wild.argmax())
        what = "infinite" if np.isinf(values[row]) else f"beyond {LARGEST_VALUE:g}"
        raise InputError(
            f"Column {quoted(series.name)} holds {quoted(series.iloc[row])} in "
            f"{place(series, row)}, which is {what}. Correct the cell, or empty it."
        )


@dataclass
class Texts:
    """A column's distinct texts, and each row's index into them (-1 for an empty cell)."""

    series: pd.Series
    distinct: pa.Array
    rows: np.ndarray

    @classmethod
    def of(cls, series: pd.Series) -> "Texts":
        if isinstance(series.dtype, pd.CategoricalDtype):
            rows, values = series.array.codes, series.dtype.categories
            if isinstance(values.dtype, pd.StringDtype):
                return cls(series, pa.chunked_array(pa.array(values.array)).combine_chunks(), rows)
        elif isinstance(series.dtype, pd.StringDtype):
            encoded = pa.chunked_array(pa.array(series.array)).dictionary_encode().combine_chunks()
            indices = encoded.indices.fill_null(-1) if encoded.null_count else encoded.indices
            return cls(series, encoded.dictionary, indices.to_numpy())
        else:
            try:
                rows, values = pd.factorize(series.array)
            except (TypeError, pa.ArrowNotImplementedError):
                raise CellTypeError(
                    f"Column {quoted(series.name)} holds lists or other nested values, but each "
                    "cell of the argument must be a string or a number. Leave the column out."
                ) from None
        return cls(
            series, pa.array([as_text(value) for value in values.tolist()], pa.string()), rows
        )

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.rows[self.rows >= 0], minlength=len(self.distinct))

    @cached_property
    def cleaned(self) -> pa.Array:
        """The texts trimmed and in lower case, with null for the words that mean "missing"."""
        texts = self.distinct
        if not pc.all(pc.ascii_is_printable(texts), min_count=0).as_py():
            texts = pc.replace_substring_regex(
                pc.utf8_normalize(texts, "NFKC"), _INVISIBLE.pattern, ""
            )
            texts = pc.replace_substring(texts, "−", "-")
        texts = pc.utf8_lower(pc.utf8_trim_whitespace(texts))
        return pc.if_else(pc.is_in(texts, pa.array(MISSING_WORDS, texts.type)), None, texts)

    @cached_property
    def filled(self) -> np.ndarray:
        return self.cleaned.is_valid().to_numpy(zero_copy_only=False) & (self.counts > 0)

    def empty_words(self) -> frozenset[str]:
        """Return the words for "missing" that occur, as they are written."""
        words = self.distinct.filter(~self.filled & (self.counts > 0)).to_pylist()
        return frozenset(word.strip() for word in words) - {""}

    def by_row(self, values: np.ndarray, empty: Any) -> np.ndarray:
        return np.append(values, np.array(empty, values.dtype))[self.rows]

    def first(self, wanted: np.ndarray) -> str:
        """Name the first cell whose text is among the wanted ones."""
        row = int(self.by_row(wanted, False).argmax())
        return f"{quoted(self.series.iloc[row])} in {place(self.series, row)}"


def matches(texts: pa.Array, pattern: str) -> np.ndarray:
    is_match = pc.match_substring_regex(texts, pattern).fill_null(False)
    return is_match.to_numpy(zero_copy_only=False)
