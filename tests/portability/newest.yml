channels: [conda-forge]
dependencies:
  - gxx
  - clangxx
  - libcxx-devel
  - eigen
  - libboost-headers
  - libboost-devel
  - hdf5
  - libzip
  - zlib
  - expat
  - nlohmann_json
  - cli11
  - doctest
