# The experiments that Budiaji & Leisch are judged on. Nothing is run from here: a run's fits get a
# verdict only if they have these values. config/config.yaml has the copy that is run and edited,
# and says which values are the paper's and which are our reading.
optional: {simulation: [varkm], comparators: [ranked], prototypes: [kprototypes]}  # our additions
experiments:
  simulation:
    simulated:
      - {name: numerical}
      - {name: binary, columns: {numeric: 2, binary: 4, categorical: 2}}
      - {name: categorical_c3, columns: {numeric: 2, binary: 2, categorical: 4}}
      - {name: categorical_c5, columns: {numeric: 2, binary: 2, categorical: 4}, levels: 5}
      - {name: k=3, k: 3}
      - {name: k=4}
      - {name: k=8, k: 8}
      - {name: k=10, k: 10}
      - {name: p=6, columns: {numeric: 2, binary: 2, categorical: 2}}
      - {name: p=8}
      - {name: p=10, columns: {numeric: 6, binary: 2, categorical: 2}}
      - {name: p=14, columns: {numeric: 10, binary: 2, categorical: 2}}
      - {name: n=100, n: 100}
      - {name: n=500, n: 500}
      - {name: n=1000, n: 1000}
      - {name: n=2000, n: 2000}
    replications: 50
    subsets: {count: 5}
    distances: [gower, wishart, podani, huang, harikumar, esimma, marweco]
    methods:
      - pam
      - {name: sfkm, start: least_sums, max_iter: 50}
      - {name: skm, max_iter: 50}
      - {name: varkm, max_iter: 50}
    scores: [rand]

  restarts:
    simulated: {k: [4, 10]}
    replications: 50
    subsets: {count: 5}
    distances: [gower, wishart]
    methods: [pam, {name: s=20, base: skm}]
    scores: [rand]

  timing:
    timed: true
    simulated: {n: [200, 1000, 3000], k: [3, 10]}
    replications: 100
    methods: [pam, {name: sfkm, start: least_sums}, skm]
    scores: [rand]

  budiaji_real:
    datasets:
      - {name: iris, types: {others: numeric}}
      - {name: wine, types: {others: numeric}}
      - {name: soybean, types: {others: categorical}}
      - {name: vote, types: {others: categorical}, missing: level}
      - {name: zoo, types: {ignore: [name], numeric: [legs], others: binary}}
      - {name: credit, rows: complete, types: {numeric: [A2, A3, A8, A11, A14, A15], others: categorical}}
    distances: [gower, wishart, podani, huang, harikumar, esimma, marweco, canberra]
    methods: [skm]
    replications: 100
    scores: [accuracy]

  comparators:
    datasets: [wine, zoo]
    distances: [euclidean]
    methods: [ranked]
    replications: 1
    scores: [accuracy]

  prototypes:
    datasets: [iris, soybean, {name: vote, missing: level}, {name: credit, rows: complete}]
    methods: [{name: kprototypes, restarts: 1}]
    replications: 1
    scores: [accuracy]
