# Both papers. docs/studies.md explains each key.
# [paper] marks a value that the paper gives; [ours] our reading where it is silent.
# Edit freely: what no longer has the paper's values is still run, but gets no verdict.
version: 1
title: Replication of Budiaji & Leisch (2019) and Kariyam et al. (2022)
seed: 0
replicate: true  # compare the experiments below with the published numbers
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

  # Kariyam et al., Tables 4-6. [paper] rows, factors and distances; [ours] rank or value,
  # chosen because they match: the paper's equation 5 speaks of ranks alone.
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
      - pam  # [ours] the standard, which the paper does not compare with
      - inckm  # [ours] beside the quoted figures
      - value_blocks  # [ours] our guess at the quoted Flexible-KM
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

  # [ours] Huang's k-prototypes, beside the figures that they quote for it and for a variant.
  prototypes:
    datasets: [iris, soybean, {name: vote, missing: level}, {name: credit, rows: complete}]
    methods: [{name: kprototypes, restarts: 1}]
    replications: 20
    scores: [accuracy]

  prototypes_by_range:
    reading: {paper: budiaji2019, text: "Numbers are divided by their range, and not by their sd"}
    datasets: [iris, {name: credit, rows: complete}]
    methods: [{name: kprototypes, restarts: 1, params: {scale: range}}]
    replications: 20
    scores: [accuracy]

  # Other readings of the papers, for tables/readings. They explain differences, and turn no
  # verdict. `tried` counts the readings in the search that found one. The report prints `text`
  # as it stands, so rewrite it when you edit a reading.
  wine_without_root:
    reading: {paper: budiaji2019, text: "Podani's distance without the square root that Table 1 prints"}
    datasets: [wine]
    distances: [{name: podani, omega: 1}]
    methods: [skm]
    replications: 1
    scores: [accuracy]

  soybean_random_ties:
    reading: {paper: budiaji2019, text: "Ties are broken at random, object by object, as rounding errors break them"}
    datasets: [soybean]
    distances: [gower, esimma]
    methods: [{name: skm, ties: random}]
    replications: 100
    batch_size: 100
    scores: [accuracy]

  soybean_all_scaled:
    reading:
      paper: kariyam2022
      text: All 35 columns are scaled by equation 5, though the paper says simple matching for 32
      tried: 7600
    datasets: [{name: soybean, types: {others: numeric}, scale: {by: value}}]
    distances: [manhattan]
    methods: [varkm, inckm]
    replications: 1
    scores: [ari, accuracy, purity, f_measure]

  soybean_raw_codes:
    reading: {paper: kariyam2022, text: SFKM uses the Euclidean distance on the raw codes, tried: 7600}
    datasets: [{name: soybean, types: {others: numeric}}]
    distances: [euclidean]
    methods: [{name: sfkm, identical_start: fail}]
    replications: 1
    scores: [ari, accuracy]

  heart_filled:
    reading: {paper: kariyam2022, text: "An empty thal is 7, and an empty ca is a level of its own", tried: 405}
    datasets: [{name: heart, fill: {thal: 7}, missing: level, scale: {by: value, factor: 5}}]
    distances: [manhattan]
    methods: [varkm, {name: sfkm, identical_start: fail}]
    replications: 1
    scores: [ari, accuracy, purity, f_measure]

  tumor_four_classes:
    reading:
      paper: kariyam2022
      text: >-
        Only the complete rows of classes 1, 2, 4 and 5 are used, with the Euclidean distance on
        the raw codes; ties go to the last medoid, and the medoids are updated once
      tried: 107000
    datasets: [{name: primary_tumor, only_classes: [1, 2, 4, 5], rows: complete, types: {others: numeric}}]
    distances: [euclidean]
    methods: [{name: varkm, ties: last, max_iter: 1}, {name: sfkm, identical_start: fail}]
    replications: 1
    scores: [ari, accuracy, purity, f_measure]

  tumor_random_ties:
    reading:
      paper: kariyam2022
      text: >-
        Only the complete rows of classes 1, 2, 4 and 5 are used, with the Euclidean distance on
        the raw codes; ties are broken at random, and the medoids are updated until they stay
    datasets: [{name: primary_tumor, only_classes: [1, 2, 4, 5], rows: complete, types: {others: numeric}}]
    distances: [euclidean]
    methods: [{name: varkm, ties: random}]
    replications: 200
    batch_size: 200
    scores: [ari, accuracy, purity, f_measure]

  zoo_lowest_row:
    reading: {paper: kariyam2022, text: Ties go to the medoid in the lowest row, tried: 288}
    datasets: [{name: zoo, scale: {by: value}}]
    distances: [manhattan]
    methods: [{name: varkm, ties: lowest_row}]
    replications: 1
    scores: [ari, accuracy, purity, f_measure]

  zoo_random_ties:
    reading: {paper: kariyam2022, text: "Ties are broken at random, object by object"}
    datasets: [{name: zoo, scale: {by: value}}]
    distances: [manhattan]
    methods: [{name: varkm, ties: random}]
    replications: 200
    batch_size: 200
    scores: [ari, accuracy, purity, f_measure]

  # Where a paper leaves room, we kept the reading that matches it. These are the ones that we did
  # not keep, for tables/chosen_readings.
  vote_without_level:
    reading: {paper: budiaji2019, instead_of: A missing vote is a third level, text: It is an empty cell}
    datasets: [vote]
    distances: [harikumar, marweco]
    methods: [skm]
    replications: 1
    scores: [accuracy]

  equation5_on_values:
    reading: {paper: kariyam2022, instead_of: Equation 5 scales the ranks, text: It scales the values}
    datasets: [{name: breast_cancer, rows: complete, scale: {by: value, factor: 5}}]
    distances: [euclidean]
    methods: [varkm]
    replications: 1
    scores: [ari, accuracy]

  equation5_on_ranks:
    reading: {paper: kariyam2022, instead_of: Equation 5 scales the values, text: "It scales the ranks, as the paper says"}
    datasets:
      - {name: zoo, scale: {by: rank}}
      - {name: heart, missing: level, scale: {by: rank, factor: 5}}
    distances: [manhattan]
    methods: [varkm]
    replications: 1
    scores: [ari, accuracy]

  matching_as_share:
    reading:
      paper: kariyam2022
      instead_of: Simple matching counts the columns that differ
      text: It is their share
    datasets:
      - {name: zoo, scale: {by: value}}
      - {name: heart, missing: level, scale: {by: value, factor: 5}}
    distances: [{name: manhattan, binary: matching, categorical: matching}]
    methods: [varkm]
    replications: 1
    scores: [ari, accuracy]

  ionosphere_manhattan:
    reading: {paper: kariyam2022, instead_of: The distance is Euclidean, text: It is Manhattan}
    datasets: [ionosphere]
    distances: [manhattan]
    methods: [varkm]
    replications: 1
    scores: [ari, accuracy]

  f_by_class:
    reading: {paper: kariyam2022, instead_of: F is weighted by cluster, text: It is weighted by class}
    datasets: [ionosphere]
    distances: [euclidean]
    methods: [varkm]
    replications: 1
    scores: [{name: f_measure, base: class_f_measure}]
