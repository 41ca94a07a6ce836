"""How the text of a column is typed, in a fit and for new rows."""

import numpy as np
import pandas as pd
import pytest

from mixmedoids import InputError, KMedoids
from mixmedoids.errors import Notice
from mixmedoids.table.inference import infer_table

DAY, NAN = 86400, np.nan


def table_of(cells, name="x"):
    return pd.DataFrame({name: cells.split("|") if isinstance(cells, str) else cells})


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("USD 7670|USD 12.50", [7670, 12.5]),
        ("R$ 7670,50|R$ 3", [7670.5, 3]),
        ("7670 ₽|5 ₽", [7670, 5]),
        ("$5.00|-$107.50|$(1,200.25)", [5, -107.5, -1200.25]),
        ("12.5|(3.25)|4", [12.5, -3.25, 4]),
        ("21,26,000|1,00,000", [2126000, 100000]),
        ("1 year|9 years", [1, 9]),
        ("10%|0|2.5%", [10, 0, 2.5]),
        (r"1.5|\N|--|—|#NULL!|2.5", [1.5, NAN, NAN, NAN, NAN, 2.5]),
        ("5:00|49:53:30|", [18000, 179610, NAN]),
        ("1:00 am|1:00 pm", [3600, 46800]),
        ("25/03/65|21/01/71", [-1743 * DAY, 385 * DAY]),
        ("25-Mar-65|21-Jan-71|2JAN1970", [-1743 * DAY, 385 * DAY, DAY]),
        ("Friday, January 2, 1970|0000-00-00", [DAY, NAN]),
        ("1/13/1970, 00:00:01|1/2/1970, 00:01:00", [12 * DAY + 1, DAY + 60]),
        ("01/1970|02/1970", [0, 31 * DAY]),
    ],
)
def test_quantities(cells, values):
    assert infer_table(table_of(cells)).numeric[0].tolist() == pytest.approx(values, nan_ok=True)


@pytest.mark.parametrize(
    ("cells", "codes"),
    [
        ("x||X|", [1, 0, 1, 0]),
        ("Y|yes||YES", [1, 1, 0, 1]),
        (["✓", None], [1, 0]),
        ("Oslo||Oslo", [0, -1, 0]),
        ("Y|yes|N|no|Unknown|n/a", [1, 1, 0, 0, 2, -1]),
        ("NO|F|N|SE", [2, 0, 1, 3]),
        ("2|3|5more|5more|5more|2|3|2", [0, 1, 2, 2, 2, 0, 1, 0]),
    ],
)
def test_labels(cells, codes):
    assert infer_table(table_of(cells)).codes[0].tolist() == codes


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("950|1.2k|3.4k|15k", 'in "k" except for "950" in row 1'),
        ("25/03/38|25/03/42", "century is unclear"),
        ("10%|0.2|35%", 'in "%" except for "0.2" in row 2'),
        ([f"{i}.5" for i in range(30)] + ["not measured"] * 31, '"not measured" in row 31'),
    ],
)
def test_a_column_that_mixes_scales_or_kinds_is_refused(cells, message):
    with pytest.raises(InputError, match=message):
        infer_table(table_of(cells))


SHUFFLED = np.random.default_rng(0).permutation(14)


@pytest.mark.parametrize(
    ("name", "cells", "is_used"),
    [
        ("age", 20 + SHUFFLED, True),
        ("Lines of code", SHUFFLED**2, True),
        ("entry", 20 + np.arange(14), False),
        ("entry", 1 + SHUFFLED, False),
        ("customerid", SHUFFLED**2, False),
        ("SKU", SHUFFLED**2, False),
        ("order_no", SHUFFLED.clip(1) ** 2, False),
    ],
)
def test_identifiers(name, cells, is_used):
    table = infer_table(table_of(cells, name).assign(other=0.5))
    assert (name in [column.name for column in table.numeric_columns]) == is_used
    assert (name in table.left_out) != is_used


@pytest.mark.parametrize(
    ("fitted", "new", "labels"),
    [
        ("1.5|9.5", "9,25|1,25", [1, 0]),
        ("1 kg|9 kg", "8|2 kg", [1, 0]),
        ("01234|02345", [2345, 1234], [1, 0]),
        ([0, 1], "yes|FALSE", [1, 0]),
        (pd.Categorical([False, True]), "yes|no", [1, 0]),
        ("|x", "X|no", [1, 0]),
        ("13/01/2024|13/12/2024", "01/12/2024", [1]),
    ],
)
def test_new_rows_in_another_spelling(fitted, new, labels):
    assert KMedoids(2).fit(table_of(fitted)).predict(table_of(new)).tolist() == labels


@pytest.mark.parametrize(
    ("fitted", "new", "message"),
    [
        ([0.1, 0.8], "10%|80%", 'is in "%", but was in plain numbers'),
        ("10%|80%", [0.1, 0.8], 'is in plain numbers, but was in "%"'),
        ("1 kg|9 kg", "900 g", 'is in "g"'),
        (pd.to_timedelta([1, 30], "D"), "1 days|30 days", 'is in "day"'),
        ("13/01/2024|13/12/2024", "01/12/2024|01/20/2024", "--dates"),
        ("1.5|9.5", "1,250|2,5", "--decimal"),
    ],
)
def test_new_rows_on_another_scale_are_refused(fitted, new, message):
    with pytest.raises(InputError, match=message):
        KMedoids(2).fit(table_of(fitted)).predict(table_of(new))


def test_a_column_of_unseen_levels_gets_a_notice():
    model = KMedoids(2).fit(table_of("S|M"))
    with pytest.warns(Notice, match="Most of column"):
        model.predict(table_of(["XL"] * 10))


def test_a_single_unseen_ordinal_level_gets_a_notice():
    model = KMedoids(2, column_types={"x": np.array(["S", "M"])}).fit(table_of("S|M|NA"))
    with pytest.warns(Notice, match='"x" has 1 cell.* count as empty'):
        model.predict(table_of(["XL", "NA", *["S"] * 50]))


def test_columns_named_by_tuples_are_saved(tmp_path):
    frame = pd.DataFrame({("x", "mean"): [1.0, 2, 9], ("x", "max"): [3.0, 4, 20]})
    (model := KMedoids(2).fit(frame)).save(tmp_path / "model.json")
    assert KMedoids.load(tmp_path / "model.json").predict(frame).tolist() == model.labels_.tolist()
