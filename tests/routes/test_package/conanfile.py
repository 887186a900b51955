"""Conan's test of the package: builds and runs a small program on it."""

# Conan has no types.
# mypy: allow-subclassing-any, disable-error-code="import-not-found, import-untyped"

from pathlib import Path

from conan import ConanFile
from conan.tools.build import can_run
from conan.tools.cmake import CMake, cmake_layout


class TestPackage(ConanFile):
    settings = ("os", "arch", "compiler", "build_type")
    generators = ("CMakeDeps", "CMakeToolchain")

    def requirements(self) -> None:
        self.requires(self.tested_reference_str, run=True)

    def layout(self) -> None:
        cmake_layout(self)

    def build(self) -> None:
        options = self.dependencies["tmap"].options
        cmake = CMake(self)
        cmake.configure(variables={"FORMATS": "ON" if options.formats or options.command else "OFF"})
        cmake.build()

    def test(self) -> None:
        if not can_run(self):
            return
        probe = Path(self.build_folder, self.cpp.build.bindir, "probe")
        self.run(f'"{probe}"', env="conanrun")
        if self.dependencies["tmap"].options.command:
            self.run("tmap --version", env="conanrun")
