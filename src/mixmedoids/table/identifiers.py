"""Tell columns that count or name the rows from those that describe them."""

import re
from typing import Any

import numpy as np
import pandas as pd

IDENTIFIER = "an identifier: nearly every row has its own value"
LEAST_ROWS = 12  # in fewer rows, values can all differ by chance
LEAST_SHARE = 0.9
LEAST_SHUFFLED_ROWS = 50
_CODE_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|key|(?<!of[ _])code|zip|zipcode|postcode|sku|isbn|phone)$|^id[\W_])"
    r"|[a-z](Id|ID)$"
)
_COUNTER_NAME = re.compile(
    r"(?i)(^|[\W_])(no|nr|num|number|ref)\.?$|^(index|row|#|unnamed: 0|)$"
    r"|(user|customer|client|patient|order|person|product|item|record|case|subject)id$"
)


def mostly_distinct(distinct: int, filled: int) -> bool:
    return distinct >= LEAST_ROWS and distinct >= LEAST_SHARE * filled


def role_of_numbers(name: Any, values: np.ndarray) -> str:
    """Return "identifier", "code" (a label) or "amount"."""
    if not isinstance(name, str) or values[0] % 1 > 0:
        return "amount"
    if len(filled := values[~np.isnan(values)]) < 3:
        return "amount"
    is_code, is_counter = _CODE_NAME.search(name.strip()), _COUNTER_NAME.search(name.strip())
    unbroken = len(filled) >= LEAST_ROWS and filled.max() - filled.min() == len(filled) - 1
    if not (is_code or is_counter or unbroken) or (filled % 1 != 0).any():
        return "amount"
    distinct = len(pd.unique(filled))
    if is_code:
        return (
            "identifier"
            if distinct == len(filled) or mostly_distinct(distinct, len(filled))
            else "code"
        )
    if is_counter and mostly_distinct(distinct, len(filled)):
        return "identifier"
    in_order = abs(np.diff(filled)).max() == 1 or filled.min() in (0, 1)
    counts = unbroken and distinct == len(filled) and (in_order or distinct >= LEAST_SHUFFLED_ROWS)
    return "identifier" if counts else "amount"
