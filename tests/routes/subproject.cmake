# Included at the end of a project that has fetched tmap. Stops it if tmap added anything but its target.

function(expect what expected actual)
  if(NOT actual STREQUAL expected)
    message(SEND_ERROR "As a subproject, tmap made ${what} '${actual}', not '${expected}'.")
  endif()
endfunction()

function(expect_property expected)
  get_property(actual ${ARGN})
  expect("${ARGN}" "${expected}" "${actual}")
endfunction()

expect_property(tmap DIRECTORY ${tmap_SOURCE_DIR} PROPERTY BUILDSYSTEM_TARGETS)
expect_property("" DIRECTORY ${tmap_SOURCE_DIR} PROPERTY SUBDIRECTORIES)
expect_property("" DIRECTORY ${tmap_SOURCE_DIR} PROPERTY TESTS)
foreach(flags IN ITEMS COMPILE_OPTIONS COMPILE_DEFINITIONS LINK_OPTIONS)
  expect_property("" TARGET tmap PROPERTY INTERFACE_${flags})
endforeach()
foreach(variable IN ITEMS CMAKE_BUILD_TYPE CMAKE_CXX_FLAGS CMAKE_CXX_STANDARD BUILD_TESTING CMAKE_INSTALL_LIBDIR)
  expect(${variable} "" "${${variable}}")
endforeach()

file(GLOB downloads RELATIVE ${FETCHCONTENT_BASE_DIR} ${FETCHCONTENT_BASE_DIR}/*-src)
expect("the downloads" tmap-src "${downloads}")
file(GLOB packaging ${CMAKE_BINARY_DIR}/CPack*)
expect("CPack's files" "" "${packaging}")
