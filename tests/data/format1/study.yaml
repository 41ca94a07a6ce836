# Every key of format 1. Never edit this file: later releases must open it as it is.
version: 1
title: Format 1
seed: 3
output: results/run
source: snapshot
memory_gb: 4
replicate: false
experiments:
  all:
    simulated:
      - {n: [40, 60], k: 2, levels: 4, separation: 0.1, sizes: [1, 3], noise: 1, outliers: 2}
      - {name: named, columns: {numeric: 2, binary: 1, categorical: 1}, sizes: equal}
    datasets:
      - iris
      - {name: ranked_heart, base: heart, rows: complete, scale: {by: rank, factor: 5}, k: 3}
      - file: labels.csv
        class: route
        missing: level
        encoding: utf-8
        decimal: point
        dates: day-first
        types: {ignore: [cluster], numeric: [weight_kg], ordinal: {size: [small, medium, large]}}
        distances: [gower, {name: heavy, base: gower, weights: {weight_kg: 2}}]
    distances:
      - gower
      - {name: own, numeric: squared, scale: sd, binary: matching, categorical: cooccurrence,
         alpha: 1/p, beta: 2, gamma: mean_sd, omega: 0.5, pooled: false}
    methods:
      - pam
      - {name: own, start: central, refinement: swap, restarts: 2, max_iter: 5, identical_start: fail}
      - {name: inckm, params: {stretch: 2}}
    scores: [rand, ari, accuracy, purity, f_measure, silhouette, split]
    replications: 2
    subsets: {count: 2, fraction: 0.8}
    batch_size: 1
    timed: false
    compare: true
