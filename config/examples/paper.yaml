title: Ranks, mixtures and the usual rivals
simulated:
  generator: "mine:draw"
  params: {overlap: [0.1, 0.2]}
  skew: [0, 1]
datasets: [iris, heart, zoo]
distances:
  - gower
  - {name: ranks, label: Rank Gower, function: "mine:rank_gower", sweep: {weight: [0.25, 1]}}
methods:
  - pam
  - onehot_kmeans
  - {name: mixture, label: Tied mixture, labels: "mine:mixture", input: encoded}
scores: [ari, ami, "mine:smallest"]
replications: 20
output: results/run/paper
