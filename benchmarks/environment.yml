channels: [conda-forge]
dependencies:
  - python=3.12
  - numpy
  - scipy
  - pandas
  - pyarrow
  - openpyxl
  - python-calamine
  - biom-format
  - scikit-learn
  - scikit-bio
  - scikit-bio-binaries
  - opentsne
  - umap-learn
  - pandas-stubs
  - mypy
  - ruff
