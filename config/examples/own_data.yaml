title: Our own table and GDF
datasets:
  - file: parcels.csv
    class: route
    types: {ordinal: {size: [small, medium, large]}}
distances:
  - gower
  - name: weight_matters
    numeric: squared
    scale: sd
    categorical: cooccurrence
    omega: 0.5
    weights: {weight_kg: 3}
methods: [pam, skm]
replications: 20
subsets: {count: 1, fraction: 0.8}
scores: [ari, accuracy]
output: results/run/own_data
