"""Download from the UCI repository, and compare a download with its snapshot."""

import re
import socket
from collections import Counter
from http.client import HTTPException
from typing import NamedTuple

import pandas as pd
import ucimlrepo.fetch as client

from mixmedoids.datasets.catalogue import CATALOGUE, snapshot
from mixmedoids.errors import InputError, quoted

TIMEOUT_SECONDS = 60
# The client raises one error for an id that it cannot use, and for a server in trouble.
_NO_SUCH_SET = re.compile(r"(?i)not found|not available for import|not exist|no dataset|invalid")


class Download(NamedTuple):
    frame: pd.DataFrame
    features: list[str]
    targets: list[str]
    types: dict[str, str]  # UCI's own: Categorical, Binary, Integer, Continuous and others


def download(uci_id: int, api: str | None = None) -> Download:
    before = client.API_BASE_URL, socket.getdefaulttimeout()
    client.API_BASE_URL = api or client.API_BASE_URL
    socket.setdefaulttimeout(TIMEOUT_SECONDS)  # the client sets none, and would wait for ever
    try:
        dataset = client.fetch_ucirepo(id=uci_id)
    except client.DatasetNotFoundError as error:
        if not _NO_SUCH_SET.search(str(error)):
            raise _outage(uci_id, error) from None
        raise InputError(
            f"UCI data set {uci_id} cannot be imported: {str(error).split(' Please select')[0]} "
            "Check the id, download it yourself and use `file:`, or use `source: snapshot`."
        ) from None
    except (OSError, HTTPException, ValueError, KeyError, TypeError) as error:
        raise _outage(uci_id, error) from None
    finally:
        client.API_BASE_URL = before[0]
        socket.setdefaulttimeout(before[1])
    names, roles = dataset.variables["name"], dataset.variables["role"]
    types = dict(zip(names, dataset.variables.get("type", ()), strict=False))
    features, targets = list(names[roles == "Feature"]), list(names[roles == "Target"])
    return Download(dataset.data.original, features, targets, types)


def _outage(uci_id: int, error: Exception) -> InputError:
    return InputError(
        f"UCI data set {uci_id} could not be fetched: the server is unreachable or gave no "
        f"usable answer ({error}). Try later; shipped sets work with `source: snapshot`."
    )


def download_labelled(
    uci_id: int, class_column: str | None, api: str | None
) -> tuple[pd.DataFrame, dict[str, list[str]]]:
    """Return the features with one target, called "class" unless it was named; and their types."""
    frame, features, targets, types = download(uci_id, api)
    if class_column is None and len(targets) == 1:
        labelled = frame[features].assign(**{"class": frame[targets[0]]})
    elif class_column in frame.columns:
        labelled = frame[list(dict.fromkeys([*features, class_column]))]
    else:
        raise InputError(
            f"UCI data set {uci_id} needs `class:` set to one of its columns; its targets are "
            f"{quoted(', '.join(targets))}."
        )
    return labelled, _column_types(frame[features], types)


def _column_types(frame: pd.DataFrame, uci_types: dict[str, str]) -> dict[str, list[str]]:
    """Return the columns of labels that their cells alone would not show to be such."""
    types: dict[str, list[str]] = {"binary": [], "categorical": []}
    for name, cells in frame.items():
        given = uci_types.get(name)
        is_number = pd.to_numeric(cells, errors="coerce").count() * 2 > cells.count()
        if given == "Binary" and cells.nunique() <= 2:
            types["binary"].append(name)
        elif given in ("Binary", "Categorical") and is_number:
            types["categorical"].append(name)
    return types


def check_against_snapshot(name: str, api: str | None = None) -> None:
    """Require the snapshot's cells, under any column names and in any order."""
    entry = CATALOGUE[name]
    assert entry.uci is not None
    frame, _, targets, _ = download(entry.uci, api)
    theirs = {column: _cells(cells) for column, cells in frame.items()}
    for target in targets:
        theirs[target] = [entry.merged_classes.get(cell, cell) for cell in theirs[target]]
    ours = {column: _cells(cells) for column, cells in pd.read_csv(snapshot(name)).items()}

    def refuse(difference: str) -> InputError:
        return InputError(
            f'UCI data set {entry.uci} differs from the snapshot "{name}": {difference}. Use '
            f"`source: snapshot`, or study the new data as `{{uci: {entry.uci}}}`."
        )

    if len(frame) != len(ours["class"]):
        raise refuse(f"it has {len(frame)} rows, not {len(ours['class'])}")
    our_cells, their_cells = [], []
    for column, cells in ours.items():
        counts = Counter(cells)
        lacking = {other: counts - Counter(other_cells) for other, other_cells in theirs.items()}
        twin = min(lacking, key=lambda other: lacking[other].total(), default=None)
        if twin is None or lacking[twin]:
            value = f" (it lacks a {quoted(next(iter(lacking[twin])))})" if twin else ""
            raise refuse(f"no column has the values of {quoted(column)}{value}")
        # Columns with the same values cannot be told apart, so they share a tag.
        tag = hash(frozenset(counts.items()))
        our_cells.append([(tag, cell) for cell in cells])
        their_cells.append([(tag, cell) for cell in theirs.pop(twin)])
    their_rows = Counter(tuple(sorted(row)) for row in zip(*their_cells, strict=True))
    for number, row in enumerate(zip(*our_cells, strict=True), 1):
        their_rows[key := tuple(sorted(row))] -= 1
        if their_rows[key] < 0:
            raise refuse(f"it lacks the snapshot's row {number}")


def _cells(series: pd.Series) -> list[str]:
    texts = series.astype(str).fillna("").str.strip().replace("?", "")
    numbers = pd.to_numeric(texts, errors="coerce")
    return [
        text if pd.isna(number) else f"{number + 0.0:.12g}"
        for text, number in zip(texts, numbers, strict=True)
    ]
