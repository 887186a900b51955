"""A Conan recipe that stands for any of the system's libraries, under the names that ConanCenter gives it."""

# Conan has no types.
# mypy: allow-subclassing-any, disable-error-code="import-not-found, import-untyped"

from conan import ConanFile
from conan.tools.gnu import PkgConfig

# Its component, CMake package, CMake target and pkg-config module.
NAMES = {
    "boost": ("headers", "Boost", "Boost::headers", None),
    "cli11": (None, "CLI11", "CLI11::CLI11", None),
    "eigen": ("eigen3", "Eigen3", "Eigen3::Eigen", "eigen3"),
    "expat": (None, "expat", "expat::expat", "expat"),
    "hdf5": ("hdf5_c", "HDF5", "hdf5::hdf5", "hdf5"),
    "libzip": ("_libzip", "libzip", "libzip::zip", "libzip"),
    "nlohmann_json": (None, "nlohmann_json", "nlohmann_json::nlohmann_json", None),
    "zlib": (None, "ZLIB", "ZLIB::ZLIB", "zlib"),
}


class SystemLibrary(ConanFile):
    def package_info(self) -> None:
        component, package, target, module = NAMES[self.name]
        self.cpp_info.set_property("cmake_file_name", package)
        if self.name == "expat":
            self.cpp_info.set_property("cmake_find_mode", "both")
            self.cpp_info.set_property("cmake_module_file_name", "EXPAT")
            self.cpp_info.set_property("cmake_module_target_name", "EXPAT::EXPAT")
        if self.name == "hdf5":
            self.cpp_info.set_property("cmake_target_name", "HDF5::HDF5")

        library = self.cpp_info.components[component] if component else self.cpp_info
        library.set_property("cmake_target_name", target)
        library.includedirs = []
        library.libdirs = []
        if module:
            PkgConfig(self, module).fill_cpp_info(library, is_system=True)
