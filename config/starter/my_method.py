"""A start of your own. Its line in study.yaml switches it on."""


def farthest_first(distances, k, rng):
    """Return k row numbers, given the n x n distances and a NumPy random generator."""
    medoids = [rng.integers(len(distances))]
    while len(medoids) < k:
        gaps = distances[medoids].min(axis=0)
        gaps[medoids] = -1
        medoids.append(gaps.argmax())
    return medoids
