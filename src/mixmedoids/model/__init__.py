"""Fit a table, label new rows, and save what that needs."""
