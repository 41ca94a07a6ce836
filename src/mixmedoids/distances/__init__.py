"""The generalized distance function: its settings, its fit to a table, and its kernel."""
