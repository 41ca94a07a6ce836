"""Choose the rows and columns on which a table is surveyed for groups."""

from dataclasses import replace

import numpy as np

from mixmedoids.distances.learned.axes import dips, strongest_links
from mixmedoids.distances.learned.exact import CELL_GRID, on_grid
from mixmedoids.distances.learned.learner import Learner
from mixmedoids.distances.learned.sample import Sample
from mixmedoids.distances.rows import distinct_rows, row_hashes
from mixmedoids.explore.evidence import Survey
from mixmedoids.table.columns import Table

SURVEY_ROWS = 2000
MOST_COLUMNS, MOST_FEATURES = 100, 400
MOST_GROUPS = 10  # unless more are asked for
ROWS_OF_A_GROUP = 3
LONE_VARIANCE = 0.15
LEAST_DISTINCT, REPEATED_SHARE = 20, 0.2


def survey_of(table: Table, learner: Learner) -> Survey:
    """Columns count alike: in a heavy one, every further slice would seem to be evidence."""
    rows, names = learner.order[_unrepeated(learner)], _telling_columns(learner)
    most = min(MOST_GROUPS, max(2, len(rows) // ROWS_OF_A_GROUP))
    most = distinct_rows(learner.numeric, learner.codes, most)
    if len(rows) < len(learner.sample) or names != learner.names or (learner.weights != 1).any():
        weights = {column.name: 0 for column in table.columns} | dict.fromkeys(names, 1)
        learner = Learner(table.take(rows), weights, learner.seed)
        rows = rows[learner.order]
    sample = _with_loners_damped(learner.sample.first(SURVEY_ROWS))
    return Survey(learner, sample, rows[: len(sample)], most)


def _unrepeated(learner: Learner) -> np.ndarray:
    """Return the sample's rows, but each only once if many are copies, as after a join.

    Copies of noise would pass for tight little groups. Rows of few values repeat by chance.
    """
    rows = np.arange(len(learner.sample))
    numeric = learner.numeric.take(rows, 1)
    hashes = row_hashes(numeric, learner.codes.take(rows, 1))
    _, firsts, counts = np.unique(hashes, return_index=True, return_counts=True)
    if len(firsts) < LEAST_DISTINCT or (counts > 1).mean() < REPEATED_SHARE:
        return rows
    is_fine = any(2 * len(np.unique(values)) > len(firsts) for values in numeric)
    return np.sort(firsts) if is_fine else rows


def _telling_columns(learner: Learner) -> list[object]:
    """Of a wide table, keep the columns that have several peaks or go most with another."""
    features = learner.sample.features
    widths = np.bincount(features.owners, minlength=len(learner.names))
    if len(widths) <= MOST_COLUMNS and widths.sum() <= MOST_FEATURES:
        return learner.names
    sample = learner.sample.first(SURVEY_ROWS)
    interest = _strongest_correlations(sample)
    interest[: features.numeric] += dips(sample)
    ranked = (-interest).argsort(kind="stable")[:MOST_COLUMNS]
    kept = ranked[widths[ranked].cumsum() <= MOST_FEATURES]
    return [learner.names[column] for column in np.sort(kept)]


def _with_loners_damped(sample: Sample) -> Sample:
    """Raise the least variance of numeric columns that have one peak and go with no other.

    Else their mere shape would count as groups: two normal halves fit a flat column better than one
    normal does.
    """
    features = sample.features
    # Somewhat more than the largest of that many correlations would be by chance.
    by_chance = (np.sqrt(2 * np.log(max(1, len(features.linear)))) + 0.5) / np.sqrt(len(sample))
    is_unlinked = _strongest_correlations(sample)[: features.numeric] < by_chance
    is_lone = is_unlinked & (dips(sample) <= 0)
    return replace(sample, floors=sample.floors + LONE_VARIANCE * is_lone)


def _strongest_correlations(sample: Sample) -> np.ndarray:
    """Return each column's strongest correlation with another, level by level."""
    features, strongest = sample.features, np.zeros(len(sample.weights))
    cells = features.linear - features.linear.mean(axis=1, keepdims=True)
    cells = on_grid(cells / (cells.std(axis=1, keepdims=True) + 1e-9), CELL_GRID)
    np.maximum.at(strongest, features.owners, strongest_links(cells, features.owners))
    return strongest
