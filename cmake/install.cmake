# Installs the headers, the CMake package and the licences. Nothing installed depends on where it is put.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# report/page is the source of report/page.hpp.
install(DIRECTORY include/tmap TYPE INCLUDE PATTERN report/page EXCLUDE)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/tmap)
write_basic_package_version_file(tmap-config-version.cmake COMPATIBILITY SemanticVersion ARCH_INDEPENDENT)
install(FILES cmake/tmap-config.cmake ${PROJECT_BINARY_DIR}/tmap-config-version.cmake DESTINATION ${package_dir})
install(TARGETS tmap EXPORT tmap-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT tmap-targets NAMESPACE tmap:: DESTINATION ${package_dir})
if(TARGET tmap_formats)
  install(TARGETS tmap_formats EXPORT tmap-formats-targets)
  install(EXPORT tmap-formats-targets NAMESPACE tmap:: DESTINATION ${package_dir})
  install(FILES cmake/tmap-formats-dependencies.cmake DESTINATION ${package_dir})
endif()

# The explorer's page lists our licence and those of the d3 modules in it, which must go with every copy.
function(tmap_write_copyright path)
  set(header ${PROJECT_SOURCE_DIR}/include/tmap/report/page.hpp)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(READ ${header} page)
  if(NOT page MATCHES "<pre>(== tmap ==[^<]+)</pre>")
    message(FATAL_ERROR "${header} has no list of licences.")
  endif()
  string(REPLACE ")page\",\nR\"page(" "" text "${CMAKE_MATCH_1}")
  string(REPLACE "&lt;" "<" text "${text}")
  string(REPLACE "&amp;" "&" text "${text}")
  file(WRITE ${path} "${text}\n")
endfunction()

# CMAKE_INSTALL_DOCDIR would be named after a parent project.
set(doc_dir ${CMAKE_INSTALL_DATAROOTDIR}/doc/tmap)
tmap_write_copyright(${PROJECT_BINARY_DIR}/copyright)
install(FILES LICENSE ${PROJECT_BINARY_DIR}/copyright DESTINATION ${doc_dir})
