channels: [conda-forge]
dependencies:
  - python=3.12
  - numpy
  - scipy
  - pandas
  - scikit-learn
  - pandas-stubs
  - mypy
  - ruff
