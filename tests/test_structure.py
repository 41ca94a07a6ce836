"""The choice of k, the verdict on structure, and the remarks that go with them."""

import json

import numpy as np
import pandas as pd
import pytest
from helpers import DATA, latent_table, partition, random_table
from numpy.testing import assert_allclose, assert_array_equal

from mixmedoids import InputError, KMedoids, explore, read_table
from mixmedoids.explore.lookalikes import Lookalikes, one_peaked

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
PLANTED = DATA / "planted"
GROUPS = json.loads((PLANTED / "groups.json").read_text())


def unrelated(seed, n=300):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "flat": rng.random(n),
            "skewed": rng.lognormal(size=n),
            "heavy": rng.standard_t(2, n),
            "count": rng.poisson(1.5, n),
            "coin": rng.choice(["heads", "tails"], n),
            "colour": rng.choice(["red", "green", "blue"], n),
        }
    )


def one_factor(seed, n=500):
    rng = np.random.default_rng(seed)
    factor = rng.normal(size=n) if seed % 2 else rng.uniform(-1.7, 1.7, n)
    echoes = 1.5 * factor + rng.normal(size=(6, n))
    numbers = {f"x{j}": echoes[j] for j in range(3)}
    labels = {f"c{j}": np.array(list("bca"))[np.digitize(echoes[j], [-1, 1])] for j in (3, 4, 5)}
    return pd.DataFrame(numbers | labels)


@pytest.mark.parametrize("k", range(2, 8))
def test_k_is_chosen_by_evidence(k):
    frame = latent_table(k, 600, k, 4)[0]
    found = explore(frame)
    assert (found.parameters["n_clusters"], found.structure) == (k, "groups")
    assert found.comparison["k"].tolist() == list(range(2, 11))
    assert_array_equal(KMedoids(**found.parameters).fit(frame).labels_, found.labels)
    assert explore(frame, metric="wishart").parameters["n_clusters"] == k


def test_a_choice_at_the_end_of_the_range_is_pointed_out():
    frame = latent_table(0, 600, 5, 4)[0]
    assert "end of the range" not in repr(explore(frame))
    assert "high end of the range. The evidence favours 5" in repr(explore(frame, range(2, 5)))
    assert "Of k = 7, 9, 7 is enough: more add little evidence or none. That is the low" in repr(
        explore(frame, [7, 9])
    )
    assert "so try more: -k 10-20" in repr(explore(latent_table(0, 900, 14, 6)[0]))
    assert "favours 5 groups, not 3" in repr(explore(frame, 3))


@pytest.mark.parametrize(("draw", "verdict"), [(unrelated, "none"), (one_factor, "continuum")])
def test_tables_without_groups_are_called_so(draw, verdict):
    verdicts = [explore(draw(seed)).structure for seed in range(12)]
    assert verdicts.count(verdict) >= 11


@pytest.mark.parametrize("seed", range(4))
def test_groups_in_a_line_are_groups(seed):
    rng = np.random.default_rng(seed)
    found = explore(2.5 * rng.integers(3, size=(600, 1)) + rng.normal(size=(600, 4)))
    assert (found.structure, found.parameters["n_clusters"]) == ("groups", 3)


@pytest.mark.parametrize("name", ["all_integer", "all_text", "dates", "missing_cells"])
def test_plain_groups_in_twenty_rows(name):
    found = explore(read_table(DATA / "awkward" / f"{name}.csv"))
    assert (found.structure, found.parameters["n_clusters"]) == ("groups", 3)


def test_clusters_that_touch_are_named():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(900, 3))
    values[:600, :2] += rng.uniform(-8, 8, (600, 1))
    values[600:, 2] += 12
    found = explore(values, 4)
    alone = found.labels.iloc[-1]
    bands = ", ".join(str(label) for label in range(4) if label != alone)
    assert "4 clusters into 2 sets" in repr(found)
    assert f"({bands})" in repr(found)
    assert "Every cluster stands apart" in repr(explore(values, 2))


def test_a_weight_changes_neither_k_nor_the_verdict():
    found = explore(latent_table(0)[0], weights={"n0": 3})
    assert (found.structure, found.parameters["n_clusters"]) == ("groups", 3)
    assert explore(unrelated(0), weights={"flat": 1e308}).structure == "none"


@pytest.mark.parametrize("seed", range(4))
def test_copies_and_gaps_make_no_structure(seed):
    frame = unrelated(seed, 100)
    assert explore(pd.concat([frame] * 5)).structure == "none"
    assert explore(frame.assign(again=frame["flat"] * 100)).structure == "none"
    halves = (np.arange(300) < 150)[:, None] == (np.arange(6) < 3)
    assert explore(unrelated(seed).mask(halves)).structure == "none"


def test_one_column_with_two_peaks_is_enough():
    frame = unrelated(0).assign(split=np.random.default_rng(9).normal(np.arange(300) % 2 * 7))
    found = explore(frame)
    assert found.structure == "groups"
    assert partition(found.labels) == partition(np.arange(300) % 2)


@pytest.mark.parametrize("options", [(), ("-k", 2), ("-k", 2, "--metric", "gower")])
def test_noise_is_called_empty_in_the_terminal_and_on_the_page(cli, tmp_path, open_page, options):
    outcome = cli("cluster", PLANTED / "noise.csv", *options, "--out", "out")
    assert "Structure: none." in outcome.out
    page = open_page(tmp_path / "out/report.html")
    assert page.inner_text("h1 + p").startswith("The table shows no groups.")
    assert ("Silhouettes" in page.inner_text("body")) == ("gower" in options)
    assert len(pd.read_csv("out/labels.csv")["cluster"]) == 90


def test_silhouettes_do_not_rest_on_the_learned_distance():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 6)))
    assert explore(frame, 3).comparison["silhouette"].item() < 0.2


def test_a_copy_of_a_column_is_named_and_does_not_win():
    frame = read_table(PLANTED / "dominance.csv")
    copy = explore(frame, 2, "gower")
    assert copy.comparison["stability"].item() == 1
    assert 'only restate column "sex"' in repr(copy)
    assert "do not follow those groups" in repr(copy)
    for rival in ("learned", "wishart"):
        found = explore(frame, 2, ["gower", rival])
        assert found.comparison["restates"].tolist() == ["sex", ""]
        assert partition(found.labels) == partition(GROUPS["dominance.csv"])
        assert "restate" not in repr(found)


def test_a_cross_of_two_columns_is_named():
    frame = unrelated(1)
    assert 'only restate columns "coin" and "colour"' in repr(explore(frame, 6, "gower"))


def test_a_column_that_names_the_groups_is_borne_out():
    frame, groups = latent_table(0)
    found = explore(frame.assign(kind=np.array(list("xyz"))[groups]))
    assert 'match column "kind", and the other columns agree' in repr(found)
    assert not found.comparison["restates"].any()


def test_a_wide_table_is_judged_on_the_columns_that_matter():
    frame = latent_table(0, 200, spread=4)[0]
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=(200, 150))).add_prefix("x")
    assert explore(frame.join(noise), 3).structure == "groups"
    assert explore(noise, 3).structure == "none"


@pytest.mark.parametrize("seed", range(12))
def test_any_small_table_gets_a_verdict_and_labels(seed):
    frame = random_table(seed, n=1 + seed, gaps=0.15 * (seed % 2))
    found = explore(frame)
    assert found.structure in ("groups", "continuum", "none")
    assert found.labels.nunique() == found.parameters["n_clusters"]
    assert found.findings[0][:20] in found.to_html()


def test_a_range_beyond_the_distinct_rows_is_refused():
    frame = read_table(DATA / "awkward" / "repeated_rows.csv")
    assert explore(frame).comparison["k"].max() == 3
    with pytest.raises(InputError, match="only 3 distinct"):
        explore(frame, range(2, 6))


def test_lookalikes_keep_levels_gaps_and_correlations():
    rng = np.random.default_rng(0)
    latent = rng.normal(size=2000) + rng.normal(size=(4, 2000))
    numeric = np.where(rng.random((2, 2000)) < 0.1, np.nan, latent[:2])
    codes = (latent[2:] > 0.5).astype(np.int32)
    numbers, labels = Lookalikes(numeric, codes, rng).draw()
    assert_array_equal(np.isnan(numbers), np.isnan(numeric))
    assert_array_equal(np.sort(labels), np.sort(codes))
    own, drawn = (
        pd.DataFrame(np.vstack(t).T).corr() for t in ((numeric, codes), (numbers, labels))
    )
    assert_allclose(drawn, own, atol=0.08)


def test_a_second_peak_is_levelled_and_a_single_one_kept():
    rng = np.random.default_rng(0)
    single = np.sort(rng.exponential(size=2000))
    assert np.median(abs(one_peaked(single, rng) - single)) < 0.02
    double = np.sort(rng.normal(np.arange(2000) % 2 * 8))
    counts = np.histogram(one_peaked(double, rng), [-1, 1, 3, 5, 7, 9])[0]
    assert counts[2] >= 0.9 * min(counts[0], counts[4])
