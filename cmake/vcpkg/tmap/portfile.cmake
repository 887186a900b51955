# An overlay port, which builds the tree that holds it.
get_filename_component(SOURCE_PATH "${CURRENT_PORT_DIR}/../../.." ABSOLUTE)

file(STRINGS "${SOURCE_PATH}/include/tmap/version.hpp" version_line REGEX "version = \"${VERSION}\"")
if(NOT version_line)
  message(FATAL_ERROR "The port's vcpkg.json says ${VERSION}, but include/tmap/version.hpp does not.")
endif()

# There is no compiled library, so nothing to build for debugging.
set(VCPKG_BUILD_TYPE release)

vcpkg_check_features(OUT_FEATURE_OPTIONS options FEATURES command TMAP_BUILD_COMMAND formats TMAP_FORMATS)
vcpkg_cmake_configure(SOURCE_PATH "${SOURCE_PATH}" OPTIONS ${options})
vcpkg_cmake_install()
vcpkg_cmake_config_fixup(CONFIG_PATH share/cmake/tmap)
if("command" IN_LIST FEATURES)
  vcpkg_copy_tools(TOOL_NAMES tmap AUTO_CLEAN)
endif()

vcpkg_install_copyright(FILE_LIST "${CURRENT_PACKAGES_DIR}/share/doc/tmap/copyright")
file(REMOVE_RECURSE "${CURRENT_PACKAGES_DIR}/share/doc")
file(INSTALL "${CURRENT_PORT_DIR}/usage" DESTINATION "${CURRENT_PACKAGES_DIR}/share/${PORT}")
