# Finds what tmap::formats links, for the build and for an installed package alike.

# Sets `result` to a target for a C library, or to nothing. A CMake package is taken only from a prefix that the user or
# a package manager names, and must define one of the targets that follow `module`. The system's copy comes from
# pkg-config: FindHDF5 would need a C compiler in the user's project, and Debian's package file for libzip is a fatal
# error without libzip's programs.
function(tmap_find_c_library result package module)
  block(SCOPE_FOR VARIABLES)
    list(APPEND CMAKE_IGNORE_PREFIX_PATH / /usr)
    find_package(${package} QUIET CONFIG NO_CMAKE_SYSTEM_PATH NO_SYSTEM_ENVIRONMENT_PATH)
  endblock()
  foreach(target IN LISTS ARGN)
    if(TARGET ${target})
      set(${result} ${target} PARENT_SCOPE)
      return()
    endif()
  endforeach()

  set(${result} "" PARENT_SCOPE)
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(tmap_${package} QUIET IMPORTED_TARGET ${module})
    if(tmap_${package}_FOUND)
      set(${result} PkgConfig::tmap_${package} PARENT_SCOPE)
    endif()
  endif()
endfunction()

# Defines tmap::formats_dependencies, or sets `problem` to a sentence that names what is missing.
function(tmap_find_formats_dependencies problem)
  set(${problem} "" PARENT_SCOPE)
  if(TARGET tmap::formats_dependencies)
    return()
  endif()

  find_package(ZLIB QUIET)
  # Expat's own package file, which Conan would prefer, names the target differently.
  find_package(EXPAT QUIET MODULE)
  find_package(nlohmann_json 3.9 QUIET)
  # The names in Conan, in vcpkg, and in HDF5's own build.
  tmap_find_c_library(hdf5 HDF5 hdf5>=1.10 hdf5::hdf5 hdf5::hdf5-shared hdf5::hdf5-static hdf5-shared hdf5-static)
  tmap_find_c_library(zip libzip libzip>=1.2 libzip::zip)

  set(names zlib Expat "nlohmann-json 3.9" "HDF5 1.10" "libzip 1.2")
  set(targets ZLIB::ZLIB EXPAT::EXPAT nlohmann_json::nlohmann_json "${hdf5}" "${zip}")
  set(missing "")
  foreach(name target IN ZIP_LISTS names targets)
    if(NOT TARGET "${target}")
      list(APPEND missing "${name}")
    endif()
  endforeach()
  if(missing)
    list(JOIN missing ", " missing)
    set(${problem} "tmap::formats cannot find ${missing}. Install them and pkg-config, or set CMAKE_PREFIX_PATH."
        PARENT_SCOPE)
    return()
  endif()
  add_library(tmap::formats_dependencies INTERFACE IMPORTED)
  target_link_libraries(tmap::formats_dependencies INTERFACE ${targets})
endfunction()
