"""One table: choose k, judge the structure, explain the clusters, and show them on a page."""
