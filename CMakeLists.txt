cmake_minimum_required(VERSION 4.4)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/tmap/version.hpp)
file(STRINGS include/tmap/version.hpp version_line REGEX "version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(
  tmap
  VERSION ${version}
  DESCRIPTION "Mapper networks and SAFE enrichment for microbiome data"
  LANGUAGES CXX)

option(TMAP_BUILD_COMMAND "Build the tmap command" ${PROJECT_IS_TOP_LEVEL})
option(TMAP_BUILD_TESTS "Build the tests and examples" OFF)
option(TMAP_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(TMAP_FORMATS "Provide tmap::formats, which needs HDF5, libzip, zlib, Expat and nlohmann-json" ${PROJECT_IS_TOP_LEVEL})
option(TMAP_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
set(TMAP_DATA_DIR "$ENV{TMAP_DATA_DIR}" CACHE PATH "Folder with data/ and reference/, for tests and benchmarks")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/library.cmake)
if(TMAP_INSTALL)
  include(cmake/install.cmake)
endif()
if(TMAP_INSTALL AND TMAP_BUILD_COMMAND AND PROJECT_IS_TOP_LEVEL)
  include(cmake/packages.cmake)
endif()

if(TMAP_BUILD_COMMAND OR TMAP_BUILD_TESTS OR TMAP_BUILD_BENCHMARKS)
  include(cmake/programs.cmake)
  include(cmake/joined.cmake)
endif()
if(TMAP_BUILD_COMMAND OR TMAP_BUILD_TESTS)
  add_subdirectory(examples)
endif()
if(TMAP_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TMAP_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
