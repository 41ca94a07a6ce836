title: k-medoids++ against PAM and SKM
simulated: {k: [4, 8]}
methods:
  - pam
  - skm
  - {name: plus_plus, start: "plus_plus:start", refinement: alternate, restarts: 20}
replications: 30
output: results/run/own_method
