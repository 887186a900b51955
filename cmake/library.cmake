# The targets tmap::tmap and tmap::formats, and their installation.

find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(Threads REQUIRED)

add_library(tmap INTERFACE)
add_library(tmap::tmap ALIAS tmap)
target_compile_features(tmap INTERFACE cxx_std_20)
target_include_directories(tmap INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                          $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# Boost::graph would bring compiled libraries with it; the parts that we use are headers.
target_link_libraries(tmap INTERFACE Eigen3::Eigen Boost::headers Threads::Threads)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/tmap)
# report/page is the source of report/page.hpp.
install(DIRECTORY include/tmap TYPE INCLUDE PATTERN report/page EXCLUDE)
install(FILES LICENSE TYPE DOC)
install(TARGETS tmap EXPORT tmap-targets)
install(EXPORT tmap-targets NAMESPACE tmap:: DESTINATION ${package_dir})

if(TMAP_FORMATS OR TMAP_BUILD_COMMAND OR TMAP_BUILD_TESTS OR TMAP_BUILD_BENCHMARKS)
  include(cmake/tmap-formats-dependencies.cmake)
  add_library(tmap_formats INTERFACE)
  add_library(tmap::formats ALIAS tmap_formats)
  set_target_properties(tmap_formats PROPERTIES EXPORT_NAME formats)
  target_link_libraries(tmap_formats INTERFACE tmap ${tmap_formats_libraries})
  install(TARGETS tmap_formats EXPORT tmap-formats-targets)
  install(EXPORT tmap-formats-targets NAMESPACE tmap:: DESTINATION ${package_dir})
  install(FILES cmake/tmap-formats-dependencies.cmake DESTINATION ${package_dir})
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(tmap-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES cmake/tmap-config.cmake ${PROJECT_BINARY_DIR}/tmap-config-version.cmake DESTINATION ${package_dir})
