"""Kariyam, Abdurakhman and Effendie (2022): Var-KM."""

from mixmedoids.papers.verdicts import Paper

PAPER = Paper("kariyam2022", "Kariyam et al.")
EXAMPLE = "Kariyam et al.: worked example"
REAL_DATA = "Kariyam et al.: real data"
