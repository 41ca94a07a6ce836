"""The names of our methods and factors in tables and figures."""

METHOD_LABELS = {
    "pam": "PAM",
    "km": "KM",
    "sfkm": "SFKM",
    "skm": "SKM",
    "varkm": "Var-KM",
    "inckm": "INCKM",
    "ranked": "ranked k-medoids",
    "value_blocks": "value blocks",
}
FACTOR_LABELS = {
    "n": "rows (n)", "k": "clusters (k)", "columns": "columns (numeric, binary, categorical)",
    "levels": "levels of a column", "sizes": "cluster sizes", "noise": "noise columns",
    "noise_labels": "irrelevant label columns", "missing": "share of empty cells",
    "data": "data set",
}  # fmt: skip
