# Each rule states its own memory and time. Add what your site needs:
#   default-resources: {slurm_account: my_account, slurm_partition: my_partition}
executor: slurm
jobs: 100
cores: 1
latency-wait: 60
rerun-incomplete: true
keep-going: true
set-resources:
  fit_timed:
    slurm_extra: "'--exclusive'"
