"""The names of our methods in tables and figures."""

METHOD_LABELS = {
    "pam": "PAM",
    "km": "KM",
    "sfkm": "SFKM",
    "skm": "SKM",
    "varkm": "Var-KM",
    "inckm": "INCKM",
    "ranked": "ranked k-medoids",
}
