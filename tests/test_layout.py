"""Which rows of a file are data."""

import csv
import io
import warnings

import numpy as np
import pandas as pd
import pytest
from helpers import DATA, random_table

from mixmedoids import InputError, read_table
from mixmedoids.errors import Notice

READING = DATA / "reading"
pytestmark = pytest.mark.filterwarnings("ignore::mixmedoids.errors.Notice")


@pytest.fixture
def read(tmp_path):
    def read_text(text, **options):
        (tmp_path / "table.csv").write_text(text)
        return read_table(tmp_path / "table.csv", **options)

    return read_text


def as_csv(rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    ("name", "rows", "names", "skipped"),
    [
        ("footnote", 24, ["site", "depth_cm", "yield_kg", "soil"], "Source: field survey"),
        ("subheader", 40, ["Q1", "Q2", "Q3"], "How old are you?"),
        ("survey", 30, ["RespondentID", "Do you bake?", "Do you cycle?", "Gender"], "Response"),
        ("survey_grid", 30, ["Cake", "Gender"], "Pie"),
        ("preamble", 16, ["plot", "tree", "height", "girth"], "Forest survey"),
        ("gapheader", 16, ["Unnamed: 0", "tree", "Unnamed: 2", "girth"], None),
        ("numheader", 20, ["customer", "40112", "40987", "51230"], None),
    ],
)
@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_rows_that_are_no_data_are_skipped_and_named(tmp_path, name, rows, names, skipped, form):
    path = READING / f"{name}.csv"
    if form == "xlsx":
        cells = pd.read_csv(path, header=None, dtype=str)
        cells.to_excel(path := tmp_path / "table.xlsx", header=False, index=False)
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always", Notice)
        frame = read_table(path)
    assert (len(frame), list(frame)[-len(names) :]) == (rows, names)
    assert frame.index.equals(pd.RangeIndex(rows))
    assert [skipped in str(item.message) for item in said] == ([True] if skipped else [])
    assert ("skipped" in frame.attrs["source"]) == bool(skipped)


def test_a_first_row_whose_cells_recur_is_no_header():
    with pytest.raises(InputError, match=r"holds values.*--header 1"):
        read_table(READING / "headerless.csv")
    assert len(read_table(READING / "headerless.csv", header=1)) == 12


@pytest.mark.parametrize("seed", range(60))
def test_whatever_surrounds_a_table_its_rows_are_read(read, seed):
    rng = np.random.default_rng(seed)
    frame = random_table(seed, 40, gaps=0.05 * (seed % 2)).round(1)
    frame.insert(0, "id", rng.permutation(40) + 100)
    frame["amount"] = rng.lognormal(3, 1, 40).round(2)
    names, *body = csv.reader(io.StringIO(frame.to_csv(index=False)))
    width = len(names)
    above = [[], [["Our survey"], []], [[f"Remark of part {'x' * (i + 1)}" for i in range(width)]]]
    under = [[], [[f"What is your {name}?" for name in names]], [["", *["Response"] * (width - 1)]]]
    below = [
        [],
        [["Source: our books"]],
        [[], ["Draft"], ["Made by us, in 2024.", *[""] * (width - 1)]],
    ]
    above, under, below = (options[rng.integers(3)] for options in (above, under, below))
    found = read(as_csv([*above, names, *under, *body, *below]))
    assert (list(found), found.to_numpy().tolist()) == (names, body)
    with pytest.raises(InputError, match="--header"):
        read(as_csv(body))


BODY = "".join(f"Name{'abcdefghijkl'[i]},{i * 7 % 10},{i % 5}.5,{'uv'[i % 2]}\n" for i in range(12))


@pytest.mark.parametrize(
    "row",
    [
        "Zoe,,,",
        "Bosnia and Herzegovina,,,",
        "Zoe,<18,<40,w",
        "Zoe,unknown,,",
        "TEST,n/a,n/a,west",
        "Al Jr.,,,",
        "Zoe,absent,absent,",
        "Zoe,absent,absent,u",
        "United States of America,90000,,",
        "Zoe,NA,NA,NA",
        ",,,w",
        "#N/A,,,",
    ],
)
def test_an_unusual_record_at_either_end_stays(read, row):
    assert len(read(f"name,a,b,c\n{row}\n{BODY}")) == len(read(f"name,a,b,c\n{BODY}{row}\n")) == 13


@pytest.mark.parametrize(
    "header", ["name,0-4,5-9,kind", "name,2020-01-01,2020-01-02,kind", "name,40112,51230,kind"]
)
def test_names_with_digits(read, header):
    assert list(read(f"{header}\n{BODY}")) == header.split(",")


def test_a_row_of_units_and_a_repeated_header_are_skipped(read):
    header = "Full name,Body weight,Body height,Kind\n"
    frame = read(f"{header},kg,cm,\n{BODY}{header}{BODY}")
    assert (frame.shape, list(frame)[1]) == ((24, 4), "Body weight")
    assert "1 repeat(s) of the header" in frame.attrs["source"]


def test_ticks_that_spell_their_column_are_data(read):
    assert len(read("Pie,Cake\n" + "Pie,\n,Cake\nPie,Cake\n" * 5)) == 15


def test_two_rows_that_serve_equally_as_names_are_refused(read):
    text = f"name,age,size,kind\ntext,integer,float,label\n{BODY}"
    with pytest.raises(InputError, match=r"row 1 .* or row 2 .* --header 1 .* --header 2"):
        read(text)
    assert read(text, header=1).shape == read(text, header=2).shape == (12, 4)


def test_a_short_row_of_data_is_no_note(read):
    with pytest.raises(InputError, match="Line 14 has 2 field"):
        read(f"name,a,b,c\n{BODY}Zoe,3\n")


def test_very_long_lines(read):
    values = np.random.default_rng(0).random((12, 8000))
    frame = read(pd.DataFrame(values).add_prefix("x").to_csv(index=False))
    assert np.array_equal(frame.to_numpy().astype(float), values)
    assert read(f'a,b\n1, "{"x" * 200_000}"\n2,y\n')["b"].str.len().tolist() == [200_000, 1]


@pytest.mark.parametrize(
    ("head", "row", "names"),
    [
        (
            "Start,Duration (s),Finished\nStart Date,Duration (s),Finished\n",
            "2024-01-{0},{0},{1}",
            None,
        ),
        (
            "ID,Which do you use?,,Rate us\n,Bus,Train,Response\n",
            "10{0},{2},{3},{1}",
            "ID,Which do you use?,Train,Rate us",
        ),
        ("Country,Area,GDP\n,2020,2022\n", "Land{0},{0}00,{0}1", None),
        (
            ",Men,,Women,\nCountry,2022,2023,2022,2023\n",
            "Land{0},{0},3,{0},4",
            "Country,Men,2023,Women,Unnamed: 4",
        ),
    ],
)
def test_the_second_header_rows_of_surveys_and_statistics(read, head, row, names):
    cells = [(10 + i, i % 2 == 0, "Bus" * (i % 3 > 0), "Train" * (i % 4 > 1)) for i in range(20)]
    frame = read(head + "".join(row.format(*item) + "\n" for item in cells))
    assert (len(frame), ",".join(frame)) == (20, names or head.split("\n")[0])


def test_a_rare_last_record_of_labels_stays(read):
    for last in ("other,other", "self employed graphic designer,i work from home"):
        assert len(read("job,place\n" + "cook,inn\nclerk,office\n" * 8 + last)) == 17


@pytest.mark.parametrize("first", ["0,1", "1,2,3"])
def test_even_steps_that_recur_are_no_header(read, first):
    cells = first.split(",")
    with pytest.raises(InputError, match="holds values"):
        read(as_csv([cells, cells[::-1]] * 8))


def test_all_rows_can_be_kept(read):
    text = f"name,a,b,c\n,kg,cm,\n{BODY}Total,,,\nSource: us,,,\n"
    assert len(read(text, keep_rows=True)) == 15


def test_totals_are_refused_at_the_top_too(read):
    with pytest.raises(InputError, match="first row, row 1, holds totals"):
        read("town,x\nTotal,28\n" + "".join(f"t{i},{i}\n" for i in range(1, 8)))


def test_an_empty_row_is_no_header(read):
    with pytest.raises(InputError, match="Row 2 is empty"):
        read(f"Title\n\nname,a,b,c\n{BODY}", header=2)
