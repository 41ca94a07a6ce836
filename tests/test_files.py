"""Files as people save them, through the command line."""

import csv
import io
import json

import pandas as pd
import pytest
from helpers import DATA, as_written, partition

from mixmedoids import KMedoids, pairwise_distances, read_table

pytestmark = pytest.mark.filterwarnings("ignore::mixmedoids.errors.Notice")
AWKWARD = DATA / "awkward"
EXPECTED = json.loads((AWKWARD / "expected.json").read_text())
CLEAN = """\
town,weight,paid,day,count
Tromsø,1.5,yes,2024-01-13,1200
Zürich,12.25,no,2024-02-01,15
España,3.125,yes,2023-12-30,
Tromsø,,no,2024-03-04,300
Zürich,-7.5,yes,2024-01-02,4000
España,2.0,no,2024-05-20,7
"""
ROWS = list(csv.reader(io.StringIO(CLEAN)))


@pytest.mark.parametrize("name", EXPECTED)
def test_awkward_tables(cli, tmp_path, name):
    expected, fit = EXPECTED[name], EXPECTED[name].get("fit", name)
    outcome = cli("cluster", AWKWARD / fit, "-k", expected["k"], "--out", "out")
    if "refuse" in expected:
        assert outcome.status == 2
        assert all(word in outcome.err.lower() for word in expected["refuse"])
        assert not list(tmp_path.iterdir())
        with pytest.raises(ValueError, match=expected["refuse"][0]):
            KMedoids(expected["k"]).fit(as_written(AWKWARD / name))
        return
    labelled, groups = as_written("out/labels.csv"), EXPECTED[fit]["groups"]
    assert labelled.drop(columns="cluster").equals(as_written(AWKWARD / fit))
    labels = labelled["cluster"].tolist()
    if fit != name:
        assert cli("predict", "out/model.json", AWKWARD / name, "--out", "new").status == 0
        labels, groups = (
            labels + as_written("new/labels.csv")["cluster"].tolist(),
            groups + expected["groups"],
        )
    assert partition(labels) == partition(groups)


def written(rows=ROWS, **options):
    csv.writer(text := io.StringIO(), **options).writerows(rows)
    return text.getvalue()


def changed(column, change):
    return [
        ROWS[0],
        *(
            [change(cell) if i == column and cell else cell for i, cell in enumerate(row)]
            for row in ROWS[1:]
        ),
    ]


FORMS = {
    "BOM": CLEAN.encode("utf-8-sig"),
    "Windows": written().encode("cp1252"),
    "UTF-16 with tabs": written(delimiter="\t").encode("utf-16"),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "semicolons and decimal commas": written(delimiter=";").replace(".", ","),
    "quoted decimal commas": written(changed(1, lambda cell: cell.replace(".", ","))),
    "all quoted": written(quoting=csv.QUOTE_ALL),
    "sep line": "sep=;\n" + written(delimiter=";"),
    "title": "Parcels of 2024\n\n" + CLEAN,
    "padded title": "Parcels of 2024,,,,\n,,,,\n" + CLEAN,
    "export details": "Exported by,Ann,on Monday\n" + CLEAN,
    "empty row of units": CLEAN.replace("\n", "\n,-,,,-\n", 1),
    "note below": CLEAN + "\nSource: our books,,,,\n",
    "bare note below": CLEAN + "\nSource: our books\n",
    "empty rows": CLEAN.replace("\n", "\n\n,,,,\n"),
    "empty last column": CLEAN.replace("\n", ",\n"),
    "spaces": CLEAN.replace(",", " , "),
    "letter case": CLEAN.replace("Tromsø", "TROMSØ", 1).replace("yes", "Y", 1),
    "digit groups": written(changed(4, lambda cell: f"{int(cell):,}")),
    "unit": written(changed(1, lambda cell: f"{cell} kg")),
    "day first": written(changed(3, lambda cell: "/".join(cell.split("-")[::-1]))),
    "NA among numbers": CLEAN.replace(",,", ",NA,"),
}


@pytest.mark.parametrize("form", [*FORMS, "xlsx", "parquet"])
def test_each_form_gives_the_clean_distances(tmp_path, form):
    clean = pd.read_csv(io.StringIO(CLEAN), parse_dates=["day"])
    path = tmp_path / f"table.{'csv' if form in FORMS else form}"
    if form in FORMS:
        path.write_bytes(content if isinstance(content := FORMS[form], bytes) else content.encode())
    elif form == "xlsx":
        clean.to_excel(path, index=False, startrow=2)
    else:
        clean.to_parquet(path)
    frame = read_table(path)
    assert list(frame) == ROWS[0]
    assert frame["town"].iloc[2].strip() == "España"
    assert pairwise_distances(frame, metric="manhattan") == pytest.approx(
        pairwise_distances(clean, metric="manhattan")
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"a,b\n", "no rows"),
        (b"1,2.5\n3,4.5\n5,6.5\n", "Add a header row"),
        (b"Alice,Berlin,34\nBob,Paris,45\n", "Add a header row"),
        (b'{"x":1.0,"y":2}\n{"x":3.0,"y":4}\n', "This is JSON"),
        (b"a,a\n1,2\n", 'Two columns are named "a"'),
        (b"a,b\n1,2\n3,4,5\n6,7\n", "Line 3 has 3 field"),
        (b'a,b\n1,"x\n3,y\n', "Line 2 opens a quote"),
        (b"a,b\n1,01/02/2024\n2,03/04/2024\n", "--dates day-first"),
        (b"a;b\nx;1.234\ny;2.345\n", "--decimal"),
        (b"a,b\nx,1\ny,2\nTotal,3\n", "holds totals"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "no text file"),
    ],
)
def test_an_unclear_file_is_refused_with_its_cause(cli, tmp_path, content, message):
    (tmp_path / "table.csv").write_bytes(content)
    outcome = cli("cluster", "table.csv", "-k", 2, "--out", "out")
    assert outcome.status == 2
    assert "table.csv" in outcome.err
    assert message in outcome.err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("region,,sales\nNorth,A,n/a\nSouth,B,20\n", ["region", "Unnamed: 1", "sales"], 2),
        ("price\n3,99\n4,99\n", ["price"], 2),
        ("country,1990,2000,2015\nNO,1,2,3\n", ["country", "1990", "2000", "2015"], 1),
        ("sample,400.5,401,401.5\na,1,2,3\n", ["sample", "400.5", "401", "401.5"], 1),
        ("rating,x\nGood,1\nPoor,2\nGood,3\nAverage,4\n", ["rating", "x"], 4),
        ("score\n1\n-1\n2\n-2\n1\n-1\n0\n", ["score"], 7),
        ("a,b\n1,2\n3,4\n5,\n", ["a", "b"], 3),
    ],
)
def test_no_row_is_taken_for_a_header_a_total_or_a_note(tmp_path, text, names, rows):
    (tmp_path / "table.csv").write_text(text)
    frame = read_table(tmp_path / "table.csv")
    assert (list(frame), len(frame)) == (names, rows)


def test_the_header_can_be_named(tmp_path):
    (tmp_path / "table.csv").write_text("a,b,c\nsite,17,4\nx,1,2\n")
    assert list(read_table(tmp_path / "table.csv", header=2)) == ["site", "17", "4"]


def test_parquet_keeps_row_names_and_bytes(cli):
    frame = pd.DataFrame({"x": [1.5, 2, 8], "shape": [b"\x01\xff"] * 3}, index=list("abc"))
    frame.to_parquet("table.parquet")
    assert cli("cluster", "table.parquet", "-k", 2, "--out", "out").status == 0
    assert as_written("out/labels.csv").iloc[0].tolist() == ["a", "1.5", "01ff", "0"]


def test_a_cell_merged_downwards_counts_in_each_row(tmp_path):
    table = pd.DataFrame({"town": list("aabb"), "shop": list("wxyz"), "sales": list("1234")})
    table.set_index(["town", "shop"]).to_excel(tmp_path / "table.xlsx", startrow=1, startcol=2)
    assert read_table(tmp_path / "table.xlsx").to_dict("list") == table.to_dict("list")


def test_options_settle_an_unclear_file(cli, tmp_path):
    text = "город;b;c\nМосква;1.234;01/02/2024\nТверь;2.345;03/01/2024\n"
    (tmp_path / "table.csv").write_bytes(text.encode("cp1251"))
    options = ("--encoding", "cp1251", "--decimal", "comma", "--dates", "day-first")
    assert cli("cluster", "table.csv", "-k", 2, "--out", "out", *options).status == 0
    amounts, days = json.loads((tmp_path / "out/model.json").read_text())["medoid_values"]
    assert amounts == [1234, 2345]
    assert days[0] - days[1] == 29 * 86400
    assert pd.read_csv("out/labels.csv", encoding="cp1251")["город"].tolist() == ["Москва", "Тверь"]
