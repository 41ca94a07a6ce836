"""The same work, done with other tools. Each gets its input in the form that it is fastest on."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import gower
import kmedoids
import numpy as np
from scipy.spatial.distance import pdist, squareform

R_SCRIPT = """
arguments <- commandArgs(TRUE); frame <- read.csv(arguments[1], stringsAsFactors = TRUE, na.strings = "")
best <- function(work) min(replicate(2, { began <- Sys.time(); found <<- work(); as.numeric(Sys.time() - began, units = "secs") }))
daisy <- best(function() cluster::daisy(frame, "gower")); dist <- found
pam <- best(function() cluster::pam(dist, as.integer(arguments[2]), diss = TRUE, keep.diss = FALSE))
cat(format(c(daisy, pam, 2 * sum(dist), found$objective[[2]] * nrow(frame)), digits = 15))
"""  # noqa: E501


def blocks(frame):
    labels = frame.select_dtypes("category")
    numeric = np.ascontiguousarray(frame.drop(columns=labels.columns), float)
    return numeric, np.column_stack([cells.cat.codes for _, cells in labels.items()]).astype(float)


def scipy_gower(frame):
    numeric, codes = blocks(frame)
    total = pdist(numeric / (np.ptp(numeric, axis=0) * frame.shape[1]), "cityblock")
    mismatches = pdist(codes, "hamming")
    mismatches *= codes.shape[1] / frame.shape[1]
    total += mismatches
    return squareform(total)


def package_gower(frame):
    """Return the work; the package fails on pandas 3 dtypes, so they are converted first."""
    is_label = (frame.dtypes == "category").to_numpy()
    plain = frame.astype(dict.fromkeys(frame.columns[is_label], object))
    return lambda: gower.gower_matrix(plain, cat_features=is_label)


def both_orders(work, dist):
    """A symmetric matrix is its own transpose, in the other memory order."""
    return [lambda: work(dist), lambda: work(dist.T)]


def fastpam1(dist, k):
    return kmedoids.fastpam1(dist, k, max_iter=10_000, init="build").loss


def fasterpam(dist, k, seed):
    return kmedoids.fasterpam(dist, k, random_state=seed, n_cpu=1).loss


def alternating(dist, starts, max_iter=100):
    return min(kmedoids.alternating(dist, start, max_iter=max_iter).loss for start in starts)


def r_cluster(frame, k):
    """Return the seconds of daisy and of pam, the sum of the distances and PAM's total."""
    if not shutil.which("Rscript"):
        return None
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(table := Path(folder, "table.csv"), index=False)
        (script := Path(folder, "time.R")).write_text(R_SCRIPT)
        done = subprocess.run(["Rscript", script, table, str(k)], capture_output=True, text=True)
    return [float(word) for word in done.stdout.split()] if done.returncode == 0 else None


def scipy_gdfs(frame):
    """Return, for each of the paper's GDFs, a function from rows to their condensed distances."""
    numeric, codes = blocks(frame)
    binary = np.array([name[0] == "b" for name in frame.select_dtypes("category")])
    two, more = (np.ascontiguousarray(codes[:, block]) for block in (binary, ~binary))
    sd, p = numeric.std(axis=0, ddof=1), frame.shape[1]
    ranged, standard = numeric / np.ptp(numeric, axis=0), numeric / sd
    two_profiles, more_profiles = _profiles(two), _profiles(more)
    marweco = np.hstack([ranged, two_profiles, more_profiles])
    harikumar = np.hstack([numeric, two, more_profiles])

    def mismatches(rows):
        return codes.shape[1] * pdist(codes[rows], "hamming")

    return {
        "gower": lambda rows: (pdist(ranged[rows], "cityblock") + mismatches(rows)) / p,
        "wishart": lambda rows: np.sqrt(
            (pdist(standard[rows], "sqeuclidean") + mismatches(rows)) / p
        ),
        "podani": lambda rows: np.sqrt(pdist(ranged[rows], "sqeuclidean") + mismatches(rows)),
        "huang": lambda rows: pdist(numeric[rows], "sqeuclidean") + sd.mean() * mismatches(rows),
        "harikumar": lambda rows: pdist(harikumar[rows], "cityblock"),
        "esimma": lambda rows: (
            pdist(numeric[rows]) + pdist(two[rows], "hamming") + pdist(more[rows], "hamming")
        ),
        "marweco": lambda rows: pdist(marweco[rows], "cityblock"),
    }


def _profiles(codes):
    """Co-occurrence is the city-block distance between the levels' conditional distributions."""
    columns, parts = codes.astype(int).T, []
    for index, column in enumerate(columns):
        for other in np.delete(columns, index, axis=0):
            counts = np.zeros((column.max() + 1, other.max() + 1))
            np.add.at(counts, (column, other), 1)
            parts.append((counts / counts.sum(axis=1, keepdims=True))[column])
    return np.hstack(parts) / (2 * (len(columns) - 1))
