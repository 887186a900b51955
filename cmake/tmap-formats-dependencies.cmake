# What tmap::formats links, for the build and for an installed package alike.

find_package(ZLIB REQUIRED)
find_package(EXPAT REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
# FindHDF5 would need a C compiler in the user's project, and Debian's libzip package file needs libzip's programs.
find_package(PkgConfig REQUIRED)
pkg_check_modules(tmap_hdf5 REQUIRED QUIET IMPORTED_TARGET GLOBAL hdf5>=1.10)
pkg_check_modules(tmap_zip REQUIRED QUIET IMPORTED_TARGET GLOBAL libzip>=1.2)
set(tmap_formats_libraries ZLIB::ZLIB EXPAT::EXPAT nlohmann_json::nlohmann_json PkgConfig::tmap_hdf5 PkgConfig::tmap_zip)
