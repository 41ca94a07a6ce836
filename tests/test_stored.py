"""What a saved model holds, and what becomes of a damaged one."""

import copy
import json

import numpy as np
import pandas as pd
import pytest
from helpers import DATA, as_written
from numpy.testing import assert_array_equal

from mixmedoids import InputError, KMedoids, generate_clusters
from mixmedoids.distances.metrics import METRIC_NAMES
from mixmedoids.errors import Notice

FORMATS = ["format1", "format2", "format3"]
pytestmark = pytest.mark.filterwarnings("ignore::mixmedoids.errors.Notice")


@pytest.mark.parametrize("metric", METRIC_NAMES)
@pytest.mark.parametrize("kind", ["categorical", "verbatim"])
def test_rare_labels_are_not_stored_but_keep_their_distances(tmp_path, metric, kind):
    frame = generate_clusters(300, 3)[0]
    owners = np.concatenate(
        [np.arange(200), np.arange(200, 220).repeat(4), np.arange(220, 224).repeat(5)]
    )
    frame["mail"] = [f"person{owner}@example.org" for owner in owners]
    frame["size"] = ["tiny", *["big"] * 299]
    types = {"mail": kind, "size": ["tiny", "big"]}
    model = KMedoids(3, metric, column_types=types).fit(frame)
    model.save(path := tmp_path / "model.json")
    text = path.read_text()
    assert {mail for mail in frame["mail"] if mail in text} == {
        *frame["mail"][280:],
        *model.medoids_["mail"],
    }
    assert "tiny" in text
    if metric == "gower":  # here a rare label acts like an unseen one, so not even a digest is kept
        assert json.loads(text)["columns"][-1]["withheld"]["codes"] == {}
    (loaded := KMedoids.load(path)).save(path)
    assert path.read_text() == text
    assert_array_equal(loaded.transform(frame), model.transform(frame))
    assert_array_equal(loaded.predict(frame), model.labels_)


@pytest.mark.parametrize("folder", FORMATS)
def test_a_stored_model_gives_what_it_gave(cli, folder):
    model, rows = (
        KMedoids.load(DATA / folder / "model.json"),
        as_written(DATA / folder / "labels.csv"),
    )
    assert_array_equal(model.predict(rows), rows["cluster"].astype(int))
    if folder != "format3":  # its rows are a part of those that it was fitted on
        assert model.score(rows) == pytest.approx(-model.inertia_)
    cli("predict", DATA / folder / "model.json", DATA / folder / "labels.csv", "--out", "out")
    assert as_written("out/labels.csv")["cluster_2"].equals(rows["cluster"])


def places(node, place=()):
    yield place
    if isinstance(node, dict):
        for key, child in node.items():
            yield from places(child, (*place, key))
    elif isinstance(node, list) and node:
        yield from places(node[-1], (*place, len(node) - 1))


@pytest.mark.parametrize("folder", FORMATS)
def test_any_damage_is_refused_or_harmless(tmp_path, folder):
    content = json.loads((DATA / folder / "model.json").read_text())
    rows, refused = pd.read_csv(DATA / folder / "labels.csv", dtype=str)[:3], 0
    for *parents, last in list(places(content))[1:]:
        for junk in (None, "x", -1, 1e308, [], [[]], {"a": {}}, ...):
            node = damaged = copy.deepcopy(content)
            for step in parents:
                node = node[step]
            if junk is ...:
                del node[last]
            else:
                node[last] = junk
            (tmp_path / "model.json").write_text(json.dumps(damaged))
            try:
                with np.errstate(all="ignore"):
                    assert len(KMedoids.load(tmp_path / "model.json").predict(rows)) == 3
            except InputError:
                refused += 1
    assert refused > 300


def test_one_withheld_label_does_not_silence_the_notice_of_unseen_ones(tmp_path):
    frame = pd.DataFrame({"colour": ["red", "blue"] * 20 + ["mauve"]})
    KMedoids(2, "gower").fit(frame).save(tmp_path / "model.json")
    with pytest.warns(Notice, match="never saw"):
        KMedoids.load(tmp_path / "model.json").predict(
            frame.replace({"red": "rot", "blue": "blau"})
        )
