"""Empty marks, spellings and encodings: the same in a fit, after pandas and for new rows."""

import bz2
import json
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import DATA, ROOT, as_written, partition
from numpy.testing import assert_array_equal

from mixmedoids import InputError, KMedoids, explore, pairwise_distances, read_table
from mixmedoids.table.inference import infer_table

READING = DATA / "reading"
NAN = np.nan


def labels_in(folder, encoding="utf-8"):
    return pd.read_csv(f"{folder}/labels.csv", encoding=encoding)["cluster"].tolist()


def test_a_sentinel_is_empty_in_the_fit_and_for_predict(cli):
    path = READING / "sentinel.csv"
    groups = json.loads((READING / "groups.json").read_text())["sentinel.csv"]
    assert cli("cluster", path, "-k", len(set(groups)), "--empty", -99, "--out", "out").status == 0
    assert partition(labels_in("out")) == partition(groups)
    assert as_written("out/labels.csv").drop(columns="cluster").equals(as_written(path))
    assert cli("predict", "out/model.json", path, "--out", "again").status == 0
    assert labels_in("again") == labels_in("out")
    assert KMedoids.load("out/model.json").predict(pd.read_csv(path)).tolist() == labels_in("out")


@pytest.mark.parametrize(
    ("text", "options", "values"),
    [
        ("-99.0|-99.00|-99|1.5|-9.9e1", {"empty": [-99]}, [NAN, NAN, NAN, 1.5, NAN]),
        ("-99,0|2,5|99,0", {"empty": "-99.0"}, [NAN, 2.5, 99]),
        ("9,999|12,500.5|3", {"empty": [9999]}, [NAN, 12500.5, 3]),
        ("99.000|99|1.250", {"empty": [99], "decimal": "comma"}, [99000, NAN, 1250]),
        ("1.000|1|2,5", {"empty": ["1.000"], "decimal": "comma"}, [NAN, 1, 2.5]),
        ("None|1.5|2", {"empty": ["none"]}, [NAN, 1.5, 2]),
        ("1.234|2.500|3.000", {"decimal": "comma"}, [1234, 2500, 3000]),
        ("1,234 kg|950 kg|-2,500 kg", {"decimal": "comma"}, [1.234, 950, -2.5]),
        ("1,234|950|2.125", {"decimal": "point"}, [1234, 950, 2.125]),
        ("02/01/1970|03/01/70|1970-01-05", {"dates": "day-first"}, [86400, 172800, 345600]),
        ("01/02/1970 01:00|01/03/1970", {"dates": "month-first"}, [90000, 172800]),
    ],
)
def test_options_are_applied_when_reading(tmp_path, text, options, values):
    rows = [f"{cell}\t{'uv'[index % 2]}" for index, cell in enumerate(text.split("|"))]
    (path := tmp_path / "table.tsv").write_text("\n".join(["x\tkey", *rows]))
    frame = read_table(path, **options)
    merged = frame.merge(pd.DataFrame({"key": ["u", "v"]}), how="left")
    assert not merged.attrs
    for table in (frame, merged):
        found = infer_table(table).numeric[0].tolist()
        assert found == pytest.approx(values, nan_ok=True)
    model = KMedoids(2, "gower").fit(frame)
    assert_array_equal(model.transform(read_table(path)), model.transform(merged))


@pytest.mark.parametrize(
    ("text", "options"),
    [("1.234|2.5", {"decimal": "comma"}), ("01/02/2024|01/13/2024", {"dates": "day-first"})],
)
def test_a_cell_against_the_option_is_refused(tmp_path, text, options):
    (tmp_path / "table.tsv").write_text("x\ty\n" + text.replace("|", "\tu\n") + "\tv\n")
    with pytest.raises(InputError, match="in row 2"):
        read_table(tmp_path / "table.tsv", **options)


def test_typed_files_take_marks_too(tmp_path):
    pd.DataFrame({"x": np.float32([1.5, -99.9]), "n": [-99, 3]}).to_parquet(
        tmp_path / "table.parquet"
    )
    empty = read_table(tmp_path / "table.parquet", empty=["-99", -99.9]).isna()
    assert empty.to_numpy().tolist() == [[False, True], [True, False]]


def test_predict_finds_the_sheet_and_the_header_of_the_fit(cli):
    table = pd.DataFrame({"site": list("abab") * 2, 3: [1.125, 9, 2, 8] * 2, 7: [1, 9, 2, 8] * 2})
    with pd.ExcelWriter("book.xlsx") as book:
        table.to_excel(book, sheet_name="old", index=False)
        table[::-1].to_excel(book, sheet_name="new", index=False, startrow=2)
    options = ("--sheet", "new", "--header", 3, "--decimal", "comma")
    assert cli("cluster", "book.xlsx", "-k", 2, "--out", "out", *options).status == 0
    assert cli("predict", "out/model.json", "book.xlsx", "--out", "again").status == 0
    assert labels_in("again") == labels_in("out")
    model, new = KMedoids.load("out/model.json"), read_table("book.xlsx", sheet="old", header=1)
    assert model.predict(new).tolist() == labels_in("out")[::-1]


def test_na_is_empty_among_labels_if_it_is_among_numbers():
    frame = read_table(READING / "r_na.csv")
    table = infer_table(frame)
    assert table.discrete_columns[0].levels == ("female", "male")
    assert_array_equal(table.codes[0] < 0, frame["sex"] == "NA")
    model = KMedoids(2, "gower").fit(frame)
    row = pd.DataFrame({"weight": ["50"], "sex": ["NA"], "age": ["30"]})
    assert_array_equal(model.transform(row), model.transform(row.assign(sex="")))
    assert "NA" in infer_table(frame, {"sex": "verbatim"}).discrete_columns[0].levels


def test_a_minus_sign_stays_beside_a_plus():
    frame = pd.DataFrame({"x": ["1.5", "-", "2"], "rhesus": ["+", "-", "+"]})
    assert infer_table(frame).codes[0].tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    ("cells", "codes"),
    [
        (["x", "", "#N/A", "x"], [1, 0, -1, 1]),
        (["yes", "", "#DIV/0!", "n/a"], [1, 0, -1, -1]),
        (["yes", "NA", "yes", "NA"], [1, 0, 1, 0]),
        (["x", "NA", "x", "NA"], [1, 0, 1, 0]),
        (["a", "#REF!", "b", "a"], [0, -1, 1, 0]),
    ],
)
def test_an_unknown_answer_is_no_no(cells, codes):
    frame = pd.DataFrame({"answer": cells, "x": ["1.5", "NA", "2", "3"]})
    assert infer_table(frame).codes[0].tolist() == codes
    model = KMedoids(2, "gower").fit(frame)
    assert model.score(frame) == -model.inertia_


def test_error_cells_of_a_workbook_are_empty_and_keep_their_rows(cli):
    cells = {"x": [1.5, "#DIV/0!", 2, 8, "#N/A"], "paid": ["yes", "#REF!", None, "yes", "#N/A"]}
    pd.DataFrame(cells).to_excel("table.xlsx", index=False)
    said = cli("cluster", "table.xlsx", "-k", 2, "--out", "out").out
    assert "5 rows" in said
    assert "4 error cell(s) count as empty" in said
    assert infer_table(read_table("table.xlsx")).codes[0].tolist() == [1, -1, 0, 1, -1]


def test_labels_join_the_table_that_was_read():
    table = read_table(ROOT / "config/examples/parcels.csv").drop(columns="route")
    model = KMedoids(3).fit(table)
    joined = table.join(pd.Series(model.labels_, name="cluster"))
    assert joined["cluster"].tolist() == model.labels_.tolist()
    assert model.medoids_.index.tolist() == model.medoid_indices_.tolist()
    assert explore(table, 3).labels.equals(joined["cluster"])


@pytest.mark.parametrize(
    ("encoding", "towns", "is_told_apart"),
    [
        ("cp1252", "Zürich Tromsø Málaga", True),
        ("cp1251", "Москва Тверь Казань", True),
        ("cp1253", "Αθήνα Πάτρα Λάρισα", True),
        ("cp1255", "ירושלים חיפה אשדוד", True),
        ("cp1256", "القاهرة دمشق بغداد", True),
        ("cp932", "東京 大阪 札幌", True),
        ("gbk", "北京 上海 广州", True),
        ("cp949", "서울 부산 인천", True),
        ("utf-16", "Łódź Москва 北京", True),
        ("utf-8-sig", "Łódź Москва 北京", True),
        ("cp1250", "Łódź Piešťany Plzeň", False),
        ("cp1254", "İzmir Muğla Eskişehir", False),
        ("mac-roman", "Zürich Tromsø Århus", False),
        ("big5", "臺北 高雄 臺中", False),
    ],
)
def test_output_is_in_the_encoding_of_the_input(cli, encoding, towns, is_told_apart):
    table = pd.DataFrame({"town": towns.split() * 6, "rent": [900, 1600, 2300] * 6})
    table.to_csv("table.csv", index=False, encoding=encoding)
    assert cli("cluster", "table.csv", "-k", 3, "--out", "out").status == 0
    assert cli("predict", "out/model.json", "table.csv", "--out", "again").status == 0
    for name in ("out/labels.csv", "again/labels.csv", "out/medoids.csv"):
        assert set(pd.read_csv(name, encoding=encoding)["town"]) == set(towns.split())
    assert partition(labels_in("again", encoding)) == [0, 1, 2] * 6
    if is_told_apart:
        assert set(read_table("table.csv")["town"]) == set(towns.split())


def test_central_european_letters_survive(cli):
    assert cli("cluster", READING / "cp1250.csv", "-k", 3, "--out", "out").status == 0
    assert "Łódź" in Path("out/labels.csv").read_text("cp1250")


def test_new_rows_are_in_the_code_page_of_their_model_or_in_unicode(cli):
    path = READING / "cp1250.csv"
    cli("cluster", path, "-k", 3, "--encoding", "cp1250", "--out", "out")
    Path("unicode.csv").write_text(path.read_text("cp1250"), "utf-8")
    for new in (path, "unicode.csv"):
        outcome = cli("predict", "out/model.json", new, "--out", "again")
        assert outcome.status == 0
        assert "unseen" not in outcome.out


@pytest.mark.parametrize("form", ["£{}", "€{}", "¥{}", "{}€", "{} °C", "{} µg"])
@pytest.mark.parametrize("guess", [None, "cp1251"])
def test_a_wrong_guess_leaves_amounts_as_they_are(tmp_path, form, guess):
    text = "rent,rooms\n" + "".join(f"{form.format(500 + i)},{i % 3}\n" for i in range(20))
    (tmp_path / "table.csv").write_bytes(text.encode("cp1252"))
    table = infer_table(read_table(tmp_path / "table.csv", encoding=guess))
    assert table.numeric[0].tolist() == list(range(500, 520))


def test_compressed_files(tmp_path):
    frame = read_table(READING / "compressed.csv.gz")
    assert frame.equals(as_written(READING / "compressed.csv.gz"))
    (path := tmp_path / "table.csv.bz2").write_bytes(
        bz2.compress(frame.to_csv(index=False).encode())
    )
    assert read_table(path).equals(frame)
    (tmp_path / "cut.csv.gz").write_bytes((READING / "compressed.csv.gz").read_bytes()[:100])
    with pytest.raises(InputError, match="cut short"):
        read_table(tmp_path / "cut.csv.gz")


def test_codes_among_numbers_are_labels_but_remarks_are_refused():
    frame = read_table(READING / "mixed_codes.csv")
    assert list(infer_table(frame).left_out) == ["ticket"]
    assert infer_table(pd.concat([frame] * 3)).discrete_columns[0].name == "ticket"
    numbers = [str(i * i) for i in range(30)]
    for remarks in (["about 5", "about 7", "over 90"], ["5K", "7K", "2M"], ["<5", "<7", ">90"]):
        with pytest.raises(InputError, match="except for"):
            infer_table(pd.DataFrame({"amount": numbers + remarks}))


def test_ordinal_levels_take_csv_quoting(cli):
    levels = ["Under $10,000", "$10,000-$24,999", "$25,000-$49,999", "$50,000 or more"]
    option = 'income="{}", "{}","{}","{}"'.format(*levels)
    path = READING / "ordinal_comma.csv"
    assert cli("cluster", path, "-k", 2, "--ordinal", option, "--out", "out").status == 0
    assert json.loads(Path("out/model.json").read_text())["columns"][0]["levels"] == levels


@pytest.mark.parametrize("name", ["How much, in $ or `euros`, " * 4 + "isn't it?", "-x", "a,\nb"])
def test_the_remedy_can_be_pasted(cli, name):
    pd.DataFrame({name: [*range(20), "see note"], "y": 1}).to_csv("table.csv", index=False)
    words = ("cluster", "table.csv", "-k", 2, "--out", "out")
    remedy = re.search(r"\((--categorical.*), or column_types", cli(*words).err)[1]
    assert cli(*words, *shlex.split(remedy)).status == 0


def test_distances_survive_concat():
    frame = read_table(READING / "sentinel.csv", empty=[-99])
    joined = pd.concat([frame[["age"]], pd.DataFrame({"bmi": frame["bmi"].tolist()})], axis=1)
    expected = pairwise_distances(pd.read_csv(READING / "sentinel.csv", na_values=[-99]))
    assert_array_equal(pairwise_distances(joined), expected)


def test_a_mark_is_a_real_value_in_a_column_made_after_reading():
    frame = read_table(READING / "sentinel.csv", empty=[-99, 0])
    frame["children"] = np.arange(len(frame)) % 3
    model = KMedoids(3, "gower").fit(frame)
    assert model.score(frame) == pytest.approx(-model.inertia_)


def test_a_marked_cell_among_ticks_is_no_no(tmp_path):
    (path := tmp_path / "table.csv").write_text("paid,x\nyes,1.5\n,2\n-99,3\nyes,4\n")
    frame = read_table(path, empty=[-99])
    assert infer_table(frame).codes[0].tolist() == [1, 0, -1, 1]
    model = KMedoids(2, "gower").fit(frame)
    assert_array_equal(model.transform(read_table(path)[2:3]), model.transform(frame)[2:3])


def test_pounds_are_not_taken_for_cyrillic(tmp_path):
    (tmp_path / "table.csv").write_text("town,rent\n£500,3\n£600,4\n£700,5\n", "cp1252")
    assert read_table(tmp_path / "table.csv")["town"][0] == "£500"
