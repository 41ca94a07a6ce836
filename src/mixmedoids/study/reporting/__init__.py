"""The tables, figures and page that any study gets."""
