# find_package(tmap) gives tmap::tmap; find_package(tmap COMPONENTS formats) adds tmap::formats.

include(CMakeFindDependencyMacro)
find_dependency(Eigen3 NO_MODULE)
find_dependency(Boost 1.74 CONFIG)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/tmap-targets.cmake)

foreach(tmap_component IN LISTS tmap_FIND_COMPONENTS)
  if(tmap_component STREQUAL "formats" AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/tmap-formats-targets.cmake)
    include(${CMAKE_CURRENT_LIST_DIR}/tmap-formats-dependencies.cmake)
    include(${CMAKE_CURRENT_LIST_DIR}/tmap-formats-targets.cmake)
    set(tmap_formats_FOUND TRUE)
  elseif(tmap_FIND_REQUIRED_${tmap_component})
    set(tmap_FOUND FALSE)
    set(tmap_NOT_FOUND_MESSAGE "This installation of tmap has no component '${tmap_component}'.")
  endif()
endforeach()
