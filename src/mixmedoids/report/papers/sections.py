"""The sections of the replication report, in order."""

SECTIONS = (
    SUMMARY := "Summary",
    SIMULATION := "Budiaji & Leisch: simulation",
    BUDIAJI_REAL := "Budiaji & Leisch: real data",
    TIMING := "Budiaji & Leisch: run times",
    DEFINITIONS := "Budiaji & Leisch: distances and starts",
    EXAMPLE := "Kariyam et al.: worked example",
    KARIYAM_REAL := "Kariyam et al.: real data",
    COMPARATORS := "Other algorithms",
)
