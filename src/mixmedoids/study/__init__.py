"""A cross of sources, distances, methods and scores: from its config to its report."""
