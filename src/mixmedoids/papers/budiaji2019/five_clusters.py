"""Figure 1: five clusters on which SFKM's start fails."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from mixmedoids.clustering.matrix import Matrix
from mixmedoids.clustering.methods import METHODS, Clustering, cluster, resolve_method
from mixmedoids.datasets.catalogue import snapshot
from mixmedoids.datasets.preparation import Preparation, prepare
from mixmedoids.distances.pairwise import pairwise_distances
from mixmedoids.papers.budiaji2019 import DEFINITIONS
from mixmedoids.papers.readings import Choice
from mixmedoids.report.sheets import Sheet
from mixmedoids.scores import accuracy, contingency
from mixmedoids.study.runner import seed_of

AS_IN_KMED, AS_PRINTED = "SFKM, start of R's kmed", "SFKM, start as printed"


class FiveClusters(NamedTuple):
    points: np.ndarray
    fits: dict[str, tuple[Clustering, float]]  # with its accuracy

    @classmethod
    def fitted(cls, seed: int) -> "FiveClusters":
        table, classes, k = prepare(snapshot("five_clusters"), Preparation())
        matrix = Matrix(pairwise_distances(table.to_frame(), metric="euclidean"))
        methods = {
            AS_IN_KMED: resolve_method("sfkm", start="least_sums"),
            "SKM": METHODS["skm"],
            AS_PRINTED: METHODS["sfkm"],
        }
        fits = {}
        for name, method in methods.items():
            clustering = cluster(matrix, k, method, seed_of(seed, "five_clusters", name))
            fits[name] = clustering, 100 * accuracy(contingency(classes, clustering.labels))
        return cls(table.numeric.T, fits)

    def choice_of_start(self) -> Choice:
        return Choice(
            "Figure 1a, accuracy",
            "a poor result",
            "SFKM starts as in R's kmed, which the paper ran",
            f"{self.fits[AS_IN_KMED][1]:.1f}",
            "It starts by the printed formula",
            f"{self.fits[AS_PRINTED][1]:.1f}",
        )

    def sheet(self) -> Sheet:
        rows = [[name, clustering.total, share] for name, (clustering, share) in self.fits.items()]
        table = pd.DataFrame(rows, columns=["algorithm", "total distance", "accuracy (%)"])
        return Sheet("budiaji_figure1", DEFINITIONS, "The numbers of Figure 1", table)
