"""Intervals, effect sizes and rank tests. They know nothing of clustering."""
