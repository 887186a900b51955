channels: [conda-forge]
dependencies:
  - python=3.13  # The newest that python-calamine is packaged for.
  - numpy
  - scipy
  - pandas
  - pyarrow
  - openpyxl
  - python-calamine
  - biom-format
  - networkx
  - matplotlib-base
  - scikit-learn
  - scikit-bio
  - scikit-bio-binaries
  - opentsne
  - umap-learn
  - pandas-stubs
  - mypy
  - ruff
