name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  debian:
    name: Debian, ${{ matrix.script }}
    strategy:
      fail-fast: false
      matrix:
        script: [.ci/run release, .ci/run sanitize, .ci/run lint, ./run portability]
    runs-on: ubuntu-latest
    container: gcc:16
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v3
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
          generate-run-shell: false
      - run: |
          micromamba create --yes --prefix /opt/tools -c conda-forge 'cmake>=4.4' 'nodejs>=26'
          ln -s /opt/tools/bin/{cmake,ctest,cpack,node,npm} /usr/local/bin
        shell: bash
      - run: ${{ matrix.script }}

  macos:
    name: macOS
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - run: brew install boost cli11 cmake doctest eigen hdf5 libzip nlohmann-json pkgconf
      - run: cmake -B build -DTMAP_BUILD_TESTS=ON -DCMAKE_PREFIX_PATH="$(brew --prefix)"
      - run: cmake --build build --parallel 2
      - run: ctest --test-dir build --parallel 2 --output-on-failure

  windows:
    name: Windows, MSVC
    runs-on: windows-latest
    timeout-minutes: 120
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - run: choco upgrade cmake --yes --no-progress
      # Installing our own port brings its dependencies, and tries it against the real registry.
      - run: vcpkg install --triplet x64-windows --overlay-ports=cmake/vcpkg 'tmap[formats]' cli11 doctest
      - run: cmake -B build -DTMAP_BUILD_TESTS=ON --toolchain "$VCPKG_INSTALLATION_ROOT/scripts/buildsystems/vcpkg.cmake"
      - run: cmake --build build --config Release --parallel 2
      - run: ctest --test-dir build --build-config Release --parallel 2 --output-on-failure
