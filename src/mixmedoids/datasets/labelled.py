"""A table with its true classes."""

from typing import NamedTuple

import numpy as np

from mixmedoids.table.columns import Table

UNSCORED = -1  # the class of a row that is clustered but not scored, such as an outlier


class Labelled(NamedTuple):
    table: Table
    classes: np.ndarray  # numbered from 0
    k: int  # 0 if it is unknown
