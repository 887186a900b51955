# How tmap's own programs are built. None of it reaches a project that links tmap::tmap.

function(tmap_add_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE tmap::tmap)
  set_target_properties(${name} PROPERTIES CXX_EXTENSIONS OFF RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  if(MSVC)
    # The templates overflow an object file's default count of sections, and the sources are UTF-8.
    target_compile_options(${name} PRIVATE /W4 /permissive- /bigobj /utf-8 /Zc:__cplusplus
                                           $<$<BOOL:${TMAP_WARNINGS_AS_ERRORS}>:/WX>)
    # GCC's attributes and pragmas are only hints.
    target_compile_options(${name} PRIVATE /wd5030 /wd4068)
    target_compile_definitions(${name} PRIVATE NOMINMAX _CRT_SECURE_NO_WARNINGS)
  elseif(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # -O2 is what users' builds have, so it is what we test and time.
    target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O2> -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                                           -Wno-sign-conversion $<$<BOOL:${TMAP_WARNINGS_AS_ERRORS}>:-Werror>)
    # Where the processor fuses multiplications and additions, t-SNE and UMAP would settle elsewhere.
    target_compile_options(${name} PRIVATE -ffp-contract=off)
  endif()
endfunction()
