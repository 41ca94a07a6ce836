# Our distances against the baselines. docs/rivals.md gives the result.
# It needs the extra: pip install '.[baselines]'
title: Our distances against the baselines
simulated:
  generator: [gaussian, latent]
  n: 300
  k: 4
  skew: [0, 1]
  outliers: [0, 15]
  noise_labels: [0, 4]
  missing: [0, 0.1]
datasets: [iris, wine, soybean, vote, zoo, credit, breast_cancer, ionosphere, primary_tumor, heart]
distances: [learned, gower, wishart, podani, huang, harikumar, esimma, marweco]
methods: [pam, hierarchical, onehot_kmeans, famd_kmeans, kprototypes, latent_classes]
scores: [ari, ami]
replications: 10
output: results/run/rivals
