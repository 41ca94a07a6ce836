"""Each edit reruns what depends on it, and nothing else."""

import os
import shutil

import pandas as pd
import pytest
from helpers import ROOT, snakemake, write_study

STUDY = {
    "simulated": [
        {"name": "a", "n": 30, "k": 3, "levels": 4},
        {"name": "b", "n": 30, "k": 2},
    ],
    "methods": ["pam"],
    "replications": 2,
    "compare": False,
}


class Checkout:
    """A copy of the project, with one finished run."""

    def __init__(self, folder):
        self.folder, self.results = folder, folder / "results" / "run"

    def run(self, study=STUDY, **options):
        """Return the names of the data that were fitted again."""
        before = {path: path.stat().st_mtime_ns for path in self.results.glob("batches/*")}
        self.said = snakemake(
            self.folder,
            "--configfile",
            write_study(self.folder, study),
            root=self.folder,
            **options,
        )
        after = {path: path.stat().st_mtime_ns for path in self.results.glob("batches/*")}
        return sorted(path.name.split(".")[1] for path in after if after[path] != before.get(path))

    def edit(self, name, old, new):
        """Edit a file, and give it an older date."""
        path = self.folder / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))
        os.utime(path, (1e9, 1e9))

    @property
    def fits(self):
        return pd.read_csv(self.results / "fits.csv")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    for name in ("src", "workflow", "config"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("Snakefile", "environment.yml"):
        shutil.copy(ROOT / name, folder)
    assert Checkout(folder).run() == ["a", "b"]
    return folder


@pytest.fixture
def checkout(finished, tmp_path):
    return Checkout(shutil.copytree(finished, tmp_path / "copy"))


def with_first(**changes):
    return STUDY | {"simulated": [STUDY["simulated"][0] | changes, STUDY["simulated"][1]]}


def test_reordered_keys_and_touched_files_refit_nothing(checkout):
    assert checkout.run() == []
    assert "Nothing to be done" in checkout.said
    for path in checkout.folder.glob("src/mixmedoids/table/*.py"):
        path.touch()
    assert checkout.run(dict(reversed(STUDY.items()))) == []


def test_swapped_values_refit_their_entry_and_going_back_refits_nothing(checkout):
    before = checkout.fits
    assert checkout.run(with_first(k=4, levels=3)) == ["a"]
    assert checkout.fits["k"].tolist() == [4, 4, 2, 2]
    assert checkout.run() == []
    assert checkout.fits.equals(before)


def test_a_removed_entry_leaves_the_results(checkout):
    assert checkout.run(STUDY | {"simulated": STUDY["simulated"][:1]}) == []
    assert set(checkout.fits["data"]) == {"a"}


def test_an_edit_is_seen_without_the_records_of_snakemake(checkout):
    shutil.rmtree(checkout.folder / ".snakemake")
    assert checkout.run(with_first(n=31) | {"title": "Edited"}) == ["a"]
    assert checkout.fits["n"].tolist() == [31, 31, 30, 30]
    assert "<h1>Edited</h1>" in (checkout.results / "report.html").read_text()


def test_an_edit_to_a_compiled_kernel_refits_with_the_new_code(checkout):
    before = checkout.fits
    shutil.rmtree(checkout.folder / ".snakemake")
    kernel = "src/mixmedoids/distances/kernel.py"
    checkout.edit(
        kernel,
        "                total[i] = 0.0\n",
        "                total[i] = 0.001 * (i != row)\n",
    )
    assert checkout.run() == ["a", "b"]
    added = checkout.fits["total_distance"] - before["total_distance"]
    assert added.tolist() == pytest.approx([0.027, 0.027, 0.028, 0.028])


def test_an_edit_to_the_report_refits_nothing(checkout):
    checkout.edit(
        "src/mixmedoids/study/reporting/templates/study.html", "Provenance</h2>", "Origin</h2>"
    )
    assert checkout.run() == []
    assert "Origin</h2>" in (checkout.results / "report.html").read_text()


def test_an_edit_to_the_excel_reader_refits_no_simulation(checkout):
    (checkout.folder / "mine.py").write_text("labels = lambda frame, k, rng: frame['b1']")
    plugged = {"methods": [{"labels": "mine:labels"}]}
    study = STUDY | {"experiments": {"ours": {"datasets": ["iris"]}, "plugged": plugged}}
    checkout.run(study)
    checkout.edit("src/mixmedoids/table/workbook.py", "def read_workbook(", "def  read_workbook(")
    assert checkout.run(study) == ["iris"]


def test_a_new_file_that_a_fit_imports_is_followed(checkout):
    package = checkout.folder / "src/mixmedoids"
    (package / "added.py").write_text("SHIFT = 1")
    checkout.edit(
        "src/mixmedoids/scores.py",
        "    both, cluster, klass, pairs = _pairs(table)\n    room",
        "    from mixmedoids import added\n    return added.SHIFT\n    room",
    )
    assert checkout.run() == ["a", "b"]
    checkout.edit("src/mixmedoids/added.py", "1", "22")
    assert checkout.run() == ["a", "b"]
    assert set(checkout.fits["ari"]) == {22}


def test_a_display_name_refits_nothing(checkout):
    assert checkout.run(with_first(label="A") | {"methods": [{"name": "pam", "label": "P"}]}) == []


def test_a_third_paper_is_one_folder(checkout):
    paper = checkout.folder / "src/mixmedoids/papers/third2030"
    (paper / "published").mkdir(parents=True)
    files = {
        "__init__.py": "",
        "experiments.yaml": "experiments: {third: {datasets: [iris], methods: [pam]}}",
        "published/real_data.csv": "table,dataset,algorithm,gdf,measure,published\n"
        "1,iris,pam,,ari,0.757",
        "figures.py": "pictures = lambda evidence: []",
        "findings.py": "from mixmedoids.papers import findings as base, real_data, verdicts\n"
        "def findings(evidence):\n"
        "    paper = verdicts.Paper('third2030', 'Third')\n"
        "    rows = real_data.judged_numbers(paper, evidence.matches['third'])\n"
        "    return base.Findings(paper, [], {'Table 1': [row.verdict for row in rows]})",
    }
    for name, text in files.items():
        (paper / name).write_text(text)
    shutil.copy(checkout.folder / "config/quick.yaml", checkout.folder / "config/config.yaml")
    snakemake(checkout.folder, root=checkout.folder)
    verdicts = pd.read_csv(checkout.results / "quick/verdicts.csv").query("paper == 'third2030'")
    assert verdicts["verdict"].tolist() == ["reproduced"]
    assert "Third, Table 1" in (checkout.results / "quick/report.html").read_text()


def test_an_edit_to_an_own_file_refits_its_data(checkout):
    shutil.copy(ROOT / "config/examples/parcels.csv", checkout.folder)
    study = STUDY | {"datasets": [{"file": "parcels.csv", "class": "route"}]}
    assert checkout.run(study) == ["parcels"]
    checkout.edit("parcels.csv", "lorry", "van")
    assert checkout.run(study) == ["parcels"]
    assert checkout.fits["k"].iloc[-1] == 2


def test_an_edit_to_a_plugin_refits_its_fits_and_a_failure_keeps_the_rest(checkout):
    (checkout.folder / "mine.py").write_text(
        "from helper import rows\nstart = lambda d, k, rng: rows(k)"
    )
    (checkout.folder / "helper.py").write_text("rows = lambda k: range(0, k)")
    study = STUDY | {"methods": ["pam", "mine:start"]}
    assert checkout.run(study) == ["a", "b"]
    before = checkout.fits
    checkout.edit("helper.py", "range(0, k)", "range(1 // (3 - k), k + 1)")
    assert checkout.run(study, ok=False, cores=1) in ([], ["b"])
    assert 'Method "start" failed on "a", replication 0, distance "gower", seed ' in checkout.said
    assert "helper.py, line 1, `rows = lambda k: range(1 // (3 - k)" in checkout.said
    assert "ZeroDivisionError" in checkout.said
    assert "Traceback" not in checkout.said
    assert not (checkout.results / "report.html").exists()
    assert pd.read_csv(checkout.results / "outdated" / "fits.csv").equals(before)
    checkout.edit("helper.py", "1 // (3 - k)", "1")
    assert checkout.run(study) == ["a", "b"]
    same = checkout.fits["total_distance"] == before["total_distance"]
    assert same.tolist() == (before["method"] == "pam").tolist()
