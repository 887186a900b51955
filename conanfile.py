"""The Conan 2 recipe. It packages what CMake installs."""

# Conan has no types.
# mypy: allow-subclassing-any, disable-error-code="import-not-found, import-untyped"

import re
from pathlib import Path
from typing import Any, ClassVar

from conan import ConanFile
from conan.errors import ConanException
from conan.tools.build import check_min_cppstd
from conan.tools.cmake import CMake, CMakeDeps, CMakeToolchain, cmake_layout
from conan.tools.files import copy, rmdir

# Each requirement of a target, and the component of it that the target links.
CORE = {
    "boost/[>=1.74 <2]": "boost::headers",
    "eigen/[>=3.4 <6]": "eigen::eigen3",
}
FORMATS = {
    "expat/[>=2.5 <3]": "expat::expat",
    "hdf5/[>=1.10 <3]": "hdf5::hdf5_c",
    "libzip/[>=1.2 <2]": "libzip::libzip",
    "nlohmann_json/[>=3.9 <4]": "nlohmann_json::nlohmann_json",
    "zlib/[>=1.2.11 <2]": "zlib::zlib",
}


class Tmap(ConanFile):
    name = "tmap"
    description = "Mapper networks and SAFE enrichment for microbiome data"
    # The others are those of the d3 modules in the explorer's page.
    license = "MIT AND ISC AND BSD-3-Clause AND Apache-2.0"
    topics = ("microbiome", "topological-data-analysis", "mapper", "header-only")
    package_type = "header-library"
    # Conan replaces these two with objects of its own.
    settings: Any = ("os", "arch", "compiler", "build_type")
    options: ClassVar[Any] = {"formats": [True, False], "command": [True, False]}
    default_options: ClassVar = {"formats": False, "command": False}
    options_description: ClassVar = {
        "formats": "tmap::formats: QIIME 2, BIOM, Excel and gzip files, saved networks and the report",
        "command": "The tmap command, and tmap::formats with it",
    }
    exports_sources = ("CMakeLists.txt", "LICENSE", "cmake/*", "examples/*", "include/*")
    test_package_folder = "tests/routes/test_package"

    def _has_formats(self) -> bool:
        return bool(self.options.formats or self.options.command)

    def set_version(self) -> None:
        header = Path(self.recipe_folder, "include/tmap/version.hpp")
        found = re.search(r'version = "(.+)"', header.read_text(encoding="utf-8"))
        if found is None:
            raise ConanException(f"{header} gives no version")
        self.version = found[1]

    def requirements(self) -> None:
        for reference in CORE | (FORMATS if self._has_formats() else {}):
            self.requires(reference, transitive_headers=True, transitive_libs=True)
        if self.options.command:
            self.requires("cli11/[>=2.1 <3]", visible=False)

    def package_id(self) -> None:
        if self.info.options.command:
            # The command has its requirements compiled into it.
            self.info.requires.full_mode()
        else:
            self.info.clear()

    def validate(self) -> None:
        check_min_cppstd(self, 23 if self.options.command else 20)

    def layout(self) -> None:
        cmake_layout(self)

    def generate(self) -> None:
        toolchain = CMakeToolchain(self)
        toolchain.cache_variables["TMAP_FORMATS"] = self._has_formats()
        toolchain.cache_variables["TMAP_BUILD_COMMAND"] = bool(self.options.command)
        toolchain.generate()
        CMakeDeps(self).generate()

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def package(self) -> None:
        CMake(self).install()
        package = Path(self.package_folder)
        copy(self, "*", package / "share/doc/tmap", package / "licenses", excludes="copyright.*")
        # Conan writes the CMake package itself, from package_info.
        rmdir(self, package / "share")

    def package_info(self) -> None:
        # Conan's target for the whole package would otherwise be tmap::tmap, and link the formats.
        self.cpp_info.set_property("cmake_target_name", "tmap::all")

        core = self.cpp_info.components["core"]
        core.set_property("cmake_target_name", "tmap::tmap")
        core.requires = list(CORE.values())
        core.libdirs = []
        core.bindirs = ["bin"] if self.options.command else []
        if self.settings.os in ("Linux", "FreeBSD"):
            core.system_libs = ["pthread"]

        if self._has_formats():
            formats = self.cpp_info.components["formats"]
            formats.requires = ["core", *FORMATS.values()]
            formats.libdirs = []
            formats.bindirs = []
