# The experiments that Kariyam et al. are judged on. Nothing is run from here: a run's fits get a
# verdict only if they have these values. config/config.yaml has the copy that is run and edited,
# and says which values are the paper's and which are our reading.
optional: {kariyam_real: [pam, inckm, value_blocks]}  # our additions
experiments:
  kariyam_real:
    datasets:
      - {name: breast_cancer, rows: complete, scale: {by: rank, factor: 5}, distances: [euclidean]}
      - {name: ionosphere, distances: [euclidean]}
      - {name: primary_tumor, rows: complete, types: {others: categorical}, k: 4}
      - {name: soybean, types: {numeric: [precip, temp, germ], others: categorical}, scale: {by: rank}}
      - {name: zoo, types: {ignore: [name], numeric: [legs], others: binary}, scale: {by: value}}
      - name: heart
        types: {numeric: [age, trestbps, chol, thalach, oldpeak], others: categorical}
        missing: level
        scale: {by: value, factor: 5}
    distances: [manhattan]
    methods:
      - {name: varkm, identical_start: fail}
      - {name: sfkm, identical_start: fail}
      - pam
      - inckm
      - value_blocks
    replications: 1
    scores: [ari, accuracy, purity, f_measure, split]

  duplicates:
    simulated: {k: [3, 8], columns: {binary: 3, categorical: 2}}
    replications: 50
    subsets: {count: 5}
    methods: [{name: varkm, identical_start: fail}, {name: sfkm, identical_start: fail}]
    scores: [split]
