"""The real ucimlrepo client, against a server on the loopback interface."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest
from helpers import snakemake, write_study

from mixmedoids import InputError
from mixmedoids.datasets.catalogue import CATALOGUE, snapshot
from mixmedoids.study.fetching import fetch
from mixmedoids.study.parts import Download

UCI_SETS = [name for name, entry in CATALOGUE.items() if entry.uci]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, frame = self.server, self.server.frame
        variables = [
            {"name": name, "role": "Target" if name == "target" else "Feature", "type": server.type}
            for name in frame
        ]
        link = f"{server.api}.csv" if server.importable else None
        details = {"uci_id": 1, "name": "A set", "data_url": link, "variables": variables}
        answer = {"status": 200, "data": details | {"additional_info": None, "intro_paper": None}}
        body = frame.to_csv(index=False) if self.path.endswith(".csv") else json.dumps(answer)
        if server.message and not self.path.endswith(".csv"):
            body = json.dumps({"status": 500, "message": server.message})
        self.send_response(server.file_status if self.path.endswith(".csv") else server.status)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


def as_uci_has_it(name):
    """Other column names, in another order, with an extra column."""
    frame = pd.read_csv(snapshot(name)).iloc[:, ::-1]
    frame.columns = ["target", *(f"column {i}" for i in range(1, frame.shape[1]))]
    if name == "heart":
        frame["target"] *= 1 + frame.index % 4
    return frame.assign(id=frame.index + 1000)


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.api = f"http://127.0.0.1:{server.server_port}/dataset"
        server.frame, server.status, server.importable = as_uci_has_it("iris"), 200, True
        server.type, server.file_status, server.message = "Continuous", 200, None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("name", UCI_SETS)
def test_an_equal_download_is_accepted(server, tmp_path, name):
    server.frame = as_uci_has_it(name)
    fetch(Download(shipped=name, api=server.api), tmp_path / "data.csv")
    assert (tmp_path / "data.csv").read_bytes() == snapshot(name).read_bytes()


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("outage", "could not be fetched"),
        ("outage of the file", "could not be fetched"),
        ("Internal server error", "could not be fetched"),
        ("Dataset not found", "Check the id"),
        ("no import", "cannot be imported"),
        ("changed", "differs from the snapshot"),
        ("swapped", "lacks the snapshot's row 1"),
        ("short", "149 rows, not 150"),
    ],
)
def test_a_faulty_download_leaves_no_file(server, tmp_path, fault, message):
    server.status, server.importable = 503 if fault == "outage" else 200, fault != "no import"
    if fault == "outage of the file":
        server.file_status = 503
    if fault[0].isupper():
        server.message = fault
    if fault == "changed":
        server.frame.iloc[3, 1] = 9.9
    if fault == "swapped":
        server.frame.iloc[[0, 149], 1] = server.frame.iloc[[149, 0], 1].to_numpy()
    if fault == "short":
        server.frame = server.frame[1:]
    with pytest.raises(InputError, match=message):
        fetch(Download(shipped="iris", api=server.api), tmp_path / "data.csv")
    assert not list(tmp_path.iterdir())


def test_the_workflow_fetches_shipped_sets_and_any_id(server, tmp_path):
    study = {"datasets": ["iris", {"uci": 9999}], "replications": 1, "uci_api": server.api}
    words = (
        "--configfile",
        write_study(tmp_path, study),
        "--config",
        "source=uci",
        "--until",
        "collect",
    )
    server.status = 503
    said = snakemake(tmp_path, *words, ok=False)
    assert "could not be fetched" in said
    assert "Traceback" not in said
    assert not list(tmp_path.glob("results/run/data/*"))
    server.status = 200
    snakemake(tmp_path, *words)
    fits = pd.read_csv(tmp_path / "results/run/fits.csv").query("method == 'pam'")
    assert fits["data"].tolist() == ["iris", "uci_9999"]
    assert fits["ari"].nunique() == 1


def test_a_set_keeps_the_column_types_of_uci(server, tmp_path):
    server.frame, server.type = as_uci_has_it("soybean").drop(columns="id"), "Categorical"
    datasets = ["soybean", {"uci": 91}, {"uci": 91, "name": "own", "types": {"others": "numeric"}}]
    study = {"datasets": datasets, "methods": ["pam"], "replications": 1, "uci_api": server.api}
    snakemake(tmp_path, "--configfile", write_study(tmp_path, study), "--until", "collect")
    shipped, fetched, own = pd.read_csv(tmp_path / "results/run/fits.csv")["total_distance"]
    assert fetched == pytest.approx(shipped)
    assert own != pytest.approx(shipped)
