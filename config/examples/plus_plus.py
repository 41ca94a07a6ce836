def start(distances, k, rng):
    medoids = [rng.integers(len(distances))]
    while len(medoids) < k:
        gaps = distances[medoids].min(axis=0)
        medoids.append(rng.choice(len(gaps), p=gaps / gaps.sum()))
    return medoids
