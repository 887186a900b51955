# The targets tmap::tmap and tmap::formats.

# A parent project may bring its own Eigen. Eigen 5 refuses a request for 3.4, so none is made.
if(NOT TARGET Eigen3::Eigen)
  find_package(Eigen3 REQUIRED NO_MODULE)
endif()
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(Threads REQUIRED)

add_library(tmap INTERFACE)
add_library(tmap::tmap ALIAS tmap)
target_compile_features(tmap INTERFACE cxx_std_20)
target_include_directories(tmap INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
# Boost::graph would bring compiled libraries with it; the parts that we use are headers.
target_link_libraries(tmap INTERFACE Eigen3::Eigen Boost::headers Threads::Threads)

if(TMAP_FORMATS OR TMAP_BUILD_COMMAND OR TMAP_BUILD_TESTS OR TMAP_BUILD_BENCHMARKS)
  include(cmake/tmap-formats-dependencies.cmake)
  tmap_find_formats_dependencies(tmap_problem)
  if(tmap_problem)
    message(FATAL_ERROR "${tmap_problem} For tmap::tmap alone, set TMAP_FORMATS and TMAP_BUILD_COMMAND to OFF.")
  endif()
  add_library(tmap_formats INTERFACE)
  add_library(tmap::formats ALIAS tmap_formats)
  set_target_properties(tmap_formats PROPERTIES EXPORT_NAME formats)
  target_link_libraries(tmap_formats INTERFACE tmap tmap::formats_dependencies)
endif()
