# How tmap's own programs are built. None of it reaches a project that links tmap::tmap.

set(oldest_GNU 16)
set(oldest_Clang 22)
set(oldest "${oldest_${CMAKE_CXX_COMPILER_ID}}")
if(oldest AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS oldest)
  message(FATAL_ERROR "tmap's command, tests and benchmarks need GCC ${oldest_GNU} or Clang ${oldest_Clang}, but "
                      "${CMAKE_CXX_COMPILER} is version ${CMAKE_CXX_COMPILER_VERSION}. Set CXX, and use a new build folder.")
endif()

# The library's tests and examples keep to its C++20, and so prove it. The command and the benchmarks ask for C++23.
function(tmap_add_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE tmap::tmap)
  set_target_properties(${name} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF
                                           RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  if(MSVC)
    # The templates overflow an object file's default count of sections, and the sources are UTF-8.
    target_compile_options(${name} PRIVATE /W4 /permissive- /bigobj /utf-8 /Zc:__cplusplus)
    # GCC's attributes and pragmas are only hints.
    target_compile_options(${name} PRIVATE /wd5030 /wd4068)
    target_compile_definitions(${name} PRIVATE NOMINMAX _CRT_SECURE_NO_WARNINGS)
  elseif(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # -O2 is what users' builds have, so it is what we test and time.
    target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O2> -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                                           -Wno-sign-conversion)
    # Where the processor fuses multiplications and additions, t-SNE and UMAP would settle elsewhere.
    target_compile_options(${name} PRIVATE -ffp-contract=off)
  endif()
endfunction()
