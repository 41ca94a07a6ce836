"""Budiaji and Leisch (2019): simple k-medoids, and the generalized distance function."""

from mixmedoids.papers.verdicts import Paper

PAPER = Paper("budiaji2019", "Budiaji & Leisch")
SIMULATION = "Budiaji & Leisch: simulation"
REAL_DATA = "Budiaji & Leisch: real data"
TIMING = "Budiaji & Leisch: run times"
DEFINITIONS = "Budiaji & Leisch: distances and starts"
OUR_TIMES = (
    "These are times of our implementations, on one thread with no other job running, after "
    "warm-up and without the distance matrix. R's may rank otherwise."
)
