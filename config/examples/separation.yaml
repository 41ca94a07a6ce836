title: How much separation do the methods need?
simulated: {n: 200, k: 4, separation: [-0.2, 0, 0.2, 0.4]}
distances: [gower, wishart]
methods: [pam, skm, varkm]
replications: 20
output: results/run/separation
