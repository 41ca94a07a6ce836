"""Kariyam, Abdurakhman and Effendie (2022): Var-KM."""

from mixmedoids.papers.verdicts import Paper

# It uses 4 of this set's classes, and does not say which.
UNDEFINED_CLASSES = "primary_tumor"
PAPER = Paper("kariyam2022", "Kariyam et al.")
EXAMPLE = "Kariyam et al.: worked example"
REAL_DATA = "Kariyam et al.: real data"
