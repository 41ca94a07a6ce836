# Run this study with `mixmedoids run`, then open results/run/report.html.
# `mixmedoids list` shows the names on offer.
version: 1
title: My study
seed: 0

simulated:  # the lists are crossed
  n: 200
  k: [3, 6]
  separation: 0.2  # from -1 (complete overlap) through 0 (touching) towards 1
  columns: {numeric: 4, binary: 2, categorical: 2}
  # missing: [0, 0.1]

datasets:
  - iris
  # - {file: my_table.csv, class: diagnosis}

distances:
  - gower
  - wishart
  # - {name: my_gdf, numeric: manhattan, scale: sd, categorical: cooccurrence, omega: 0.5}

methods:
  - pam
  - skm
  # - {name: skm_50, base: skm, restarts: 50}
  # - {name: farthest, start: "my_method:farthest_first", refinement: alternate}
  # - onehot_kmeans
  # - {name: mixture, estimator: "sklearn.mixture:GaussianMixture"}

replications: 20
subsets: {count: 1, fraction: 0.8}  # each replication clusters a random part of the rows
scores: [ari, rand]
