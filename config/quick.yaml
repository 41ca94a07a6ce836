# A look at every stage of the workflow, in seconds. It gives no simulation verdicts: those need
# the whole grid of config.yaml.
version: 1
title: A quick look at the replication
replicate: true
compare: false
output: results/run/quick

experiments:
  simulation:
    simulated: {name: k=3, k: 3}
    replications: 5
    subsets: {count: 5, fraction: 0.5}
    distances: [gower, wishart, podani, huang, harikumar, esimma, marweco]
    methods: [pam, {name: sfkm, start: least_sums, max_iter: 50}, {name: skm, max_iter: 50}]
    scores: [rand]
  kariyam_real:
    datasets: [ionosphere]
    distances: [euclidean]
    methods: [{name: varkm, identical_start: fail}, {name: sfkm, identical_start: fail}]
    replications: 1
    scores: [ari, accuracy, purity, f_measure]
