# Both papers. docs/studies.md explains each key.
# [paper] marks a value that the paper gives; [ours] our reading where it is silent.
version: 1
title: Replication of Budiaji & Leisch (2019) and Kariyam et al. (2022)
seed: 0
replicate: true  # compare the experiments below, by their names, with the published numbers
compare: false

experiments:
  # Budiaji & Leisch, Tables 4-7.
  simulation:
    compare: true
    # [paper] separation 0.2, no noise, and the value that each name states.
    # [ours] all else, which is the default: n 200, k 4, columns 4 + 2 + 2, 3 levels, random sizes.
    simulated:
      - {name: numerical, columns: {numeric: 4, binary: 2, categorical: 2}}
      - {name: binary, columns: {numeric: 2, binary: 4, categorical: 2}}
      - {name: categorical_c3, columns: {numeric: 2, binary: 2, categorical: 4}, levels: 3}
      - {name: categorical_c5, columns: {numeric: 2, binary: 2, categorical: 4}, levels: 5}
      - {name: k=3, k: 3}
      - {name: k=4, k: 4}
      - {name: k=8, k: 8}
      - {name: k=10, k: 10}
      - {name: p=6, columns: {numeric: 2, binary: 2, categorical: 2}}
      - {name: p=8, columns: {numeric: 4, binary: 2, categorical: 2}}
      - {name: p=10, columns: {numeric: 6, binary: 2, categorical: 2}}
      - {name: p=14, columns: {numeric: 10, binary: 2, categorical: 2}}
      - {name: n=100, n: 100}
      - {name: n=500, n: 500}
      - {name: n=1000, n: 1000}
      - {name: n=2000, n: 2000}
    replications: 50  # [paper] 50; [ours] each is a new data set
    subsets: {count: 5, fraction: 0.5}  # [paper] "a subsetting strategy"; [ours] these values
    distances: [gower, wishart, podani, huang, harikumar, esimma, marweco]  # [paper]
    methods:  # [ours] max_iter
      - pam
      - {name: sfkm, start: least_sums, max_iter: 50}  # [ours] the start of R's kmed, which it ran
      - {name: skm, restarts: 20, max_iter: 50}  # [paper] s = 20
      - {name: varkm, max_iter: 50}  # [ours] an extension, outside the verdicts
    scores: [rand]  # [paper]

  # [ours] Is s = 20 enough?
  restarts:
    simulated: {k: [4, 10]}
    replications: 50
    subsets: {count: 5, fraction: 0.5}
    distances: [gower, wishart]
    methods:
      - pam
      - {name: s=1, base: skm, restarts: 1}
      - {name: s=2, base: skm, restarts: 2}
      - {name: s=5, base: skm, restarts: 5}
      - {name: s=10, base: skm, restarts: 10}
      - {name: s=20, base: skm, restarts: 20}
      - {name: s=50, base: skm, restarts: 50}
      - {name: s=100, base: skm, restarts: 100}
    scores: [rand]

  # Budiaji & Leisch, Figures 2-4. [paper] n, k, and two runs of 50 replications; [ours] Gower.
  timing:
    timed: true
    simulated: {n: [200, 1000, 3000], k: [3, 10]}
    replications: 100
    batch_size: 100
    methods: [pam, {name: sfkm, start: least_sums}, skm]
    scores: [rand]

  # Budiaji & Leisch, Tables 3 and 8. [paper] rows, column types and distances.
  budiaji_real:
    datasets:
      - {name: iris, types: {others: numeric}}
      - {name: wine, types: {others: numeric}}
      - {name: soybean, types: {others: categorical}}
      - {name: vote, types: {others: categorical}, missing: level}  # [ours] no vote is a level
      - {name: zoo, types: {ignore: [name], numeric: [legs], others: binary}}
      - name: credit
        rows: complete
        types: {numeric: [A2, A3, A8, A11, A14, A15], others: categorical}
    distances: [gower, wishart, podani, huang, harikumar, esimma, marweco, canberra]
    methods: [skm]
    replications: 100  # [ours] the first is the result; all show the spread over seeds
    batch_size: 100
    scores: [accuracy]

  # Kariyam et al., Tables 4-6. [paper] rows, factors and distances; [ours] rank or value.
  kariyam_real:
    datasets:
      - name: breast_cancer
        rows: complete
        scale: {by: rank, factor: 5}
        distances: [euclidean]
      - {name: ionosphere, distances: [euclidean]}
      - {name: primary_tumor, rows: complete, types: {others: categorical}, k: 4}
      - name: soybean
        types: {numeric: [precip, temp, germ], others: categorical}
        scale: {by: rank, factor: 1}
      - name: zoo
        types: {ignore: [name], numeric: [legs], others: binary}
        scale: {by: value, factor: 1}
      - name: heart
        types: {numeric: [age, trestbps, chol, thalach, oldpeak], others: categorical}
        missing: level  # [ours]
        scale: {by: value, factor: 5}
    distances: [manhattan]  # with a count of mismatches, which the paper calls simple matching
    methods:
      - {name: varkm, identical_start: fail}
      - {name: sfkm, identical_start: fail}
      - pam  # [ours] for the claim that Var-KM is comparable
      - inckm  # [ours] to stand beside the quoted figures
    replications: 1
    scores: [ari, accuracy, purity, f_measure, split]

  # [ours] Do clusters stay whole and non-empty where most rows have twins?
  duplicates:
    simulated: {k: [3, 8], columns: {binary: 3, categorical: 2}}
    replications: 50
    subsets: {count: 5, fraction: 0.5}
    methods: [{name: varkm, identical_start: fail}, {name: sfkm, identical_start: fail}]
    scores: [rand, split]

  # [ours] Ranked k-medoids, beside the figures that Budiaji & Leisch quote for it.
  comparators:
    datasets: [wine, zoo]
    distances: [euclidean]
    methods: [ranked]
    replications: 50
    scores: [accuracy]
