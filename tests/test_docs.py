"""The docs' examples run, and their headline figures are those of results/reference."""

import re
import shlex

import pandas as pd
import pytest
import yaml
from helpers import ROOT, as_written
from studies import run_study

from mixmedoids import __version__
from mixmedoids.papers.replication import replicate

README = (ROOT / "README.md").read_text("utf-8")
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
REFERENCE = ROOT / "results" / "reference"


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.fixture
def like_the_checkout(tmp_path, monkeypatch):
    (tmp_path / "config").symlink_to(ROOT / "config")
    monkeypatch.chdir(tmp_path)


def test_the_library_example_of_the_readme(like_the_checkout, capsys):
    (code,) = blocks(README, "python")
    exec(code, names := {})
    assert len(code.strip().splitlines()) <= 5
    assert set(names["model"].labels_) == {0, 1, 2}
    assert "weight_kg" in capsys.readouterr().out


def test_the_shell_example_of_the_readme(like_the_checkout, cli, tmp_path):
    (line,) = re.findall(r"^mixmedoids (cluster .*)", README, re.MULTILINE)
    assert cli(*shlex.split(line, comments=True)).status == 0
    assert list(tmp_path.glob("results/run/*/report.html"))


def test_the_examples_of_the_library_page(like_the_checkout):
    exec("\n".join(blocks((ROOT / "docs/library.md").read_text("utf-8"), "python")), names := {})
    assert names["model"].labels_.tolist() == names["found"].labels.tolist()


def test_the_tutorial_shows_the_examples_as_they_are():
    tutorial = (ROOT / "docs/studies.md").read_text("utf-8")
    files = [*ROOT.glob("config/examples/*.yaml"), *ROOT.glob("config/examples/*.py")]
    files.remove(ROOT / "config/examples/rivals.yaml")  # it has a page of its own
    assert [path.read_text() in tutorial for path in files] == [True] * 6


def test_the_readme_shows_the_reference_verdicts():
    for row in as_written(REFERENCE / "verdict_counts.csv").itertuples(index=False):
        assert f"| {' | '.join(row)} |".replace("  ", " ") in README
    page = (ROOT / "docs/replication.md").read_text("utf-8")
    for claim in pd.read_csv(REFERENCE / "claims.csv").itertuples():
        assert f"| {claim.claim} | {claim.verdict} |" in README
        assert f"| {claim.claim} | {claim.verdict} |" in page
    assert set(pd.read_csv(REFERENCE / "simulation_rules.csv")["verdict"]) == {"met"}
    assert "meets all four" in README
    assert "(results/reference/published_against_ours.png)" in README


def test_the_reading_that_the_docs_propose_is_run(tmp_path):
    (block,) = blocks((ROOT / "docs/replication.md").read_text("utf-8"), "yaml")
    sheets, _ = replicate(run_study(tmp_path, {"experiments": yaml.safe_load(block)}), 0)
    readings = next(sheet for sheet in sheets if sheet.name == "readings").frame
    assert readings["item"].tolist() == ["zoo varkm ari", "zoo varkm accuracy"]


def test_the_readme_shows_the_measured_recovery():
    page = (ROOT / "docs/recovery.md").read_text("utf-8")
    shown = re.findall(r"^\| .* \| (0\.\d\d) \| (0\.\d\d) \| (0\.\d\d) \(", README, re.MULTILINE)
    for family, figures in zip(("latent", "dirty", "correlated"), shown, strict=True):
        ours, gower, *peers = re.search(rf"\| {family} \| (0\..*) \|", page)[1].split(" | ")
        assert figures == (ours, gower, max(peers))


def test_the_readme_shows_the_result_of_the_rivals():
    page = (ROOT / "docs/rivals.md").read_text("utf-8")
    headline = re.search(r"^\| Tables \| learned \+ PAM .*?\n\n", page, re.MULTILINE | re.DOTALL)[0]
    assert headline in README
    lost, sources = re.search(r"these (\d+) of the (\d+)", page).groups()
    assert f"loses on {lost} of its {sources}" in README
    assert (ROOT / "config/examples/rivals.yaml").read_text().partition("\ntitle")[2] in page


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_the_locks_hold_no_address_and_no_peer():
    for lock in ("requirements.txt", "requirements-test.txt"):
        text = (ROOT / lock).read_text()
        assert "numba==" in text
        assert "://" not in text
        assert "kmedoids" not in text


def test_the_version_is_the_same_everywhere():
    assert f"version: {__version__}\n" in (ROOT / "CITATION.cff").read_text()
    assert f"## {__version__}\n" in (ROOT / "CHANGELOG.md").read_text()
