# What cpack makes of the install rules: an archive, and on Debian a .deb.

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME tmap-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_VENDOR tmap)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

if(EXISTS /etc/debian_version)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The tmap command, and the header-only C++20 library with its CMake package.")
set(CPACK_DEBIAN_PACKAGE_MAINTAINER tmap)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Only those who compile against the headers need these.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "libeigen3-dev, libboost-dev, libhdf5-dev, libzip-dev, zlib1g-dev, libexpat1-dev, nlohmann-json3-dev, pkg-config")

# These header-only libraries end up inside the command, and their licences ask for a notice beside it.
foreach(library IN ITEMS libcli11-dev libeigen3-dev nlohmann-json3-dev)
  install(FILES /usr/share/doc/${library}/copyright DESTINATION ${doc_dir} RENAME copyright.${library} OPTIONAL)
endforeach()

include(CPack)
