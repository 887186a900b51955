channels: [conda-forge]
dependencies:
  - python=3.12
  - numpy
  - scipy
  - pandas
  - scikit-learn
  - scikit-bio
  - scikit-bio-binaries
  - opentsne
  - umap-learn
  - pandas-stubs
  - mypy
  - ruff
