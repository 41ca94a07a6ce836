# conda-forge has neither Snakemake nor ucimlrepo, so the packages come from the lock.
name: mixmedoids
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - pip:
      - -r requirements.txt
