find_package(doctest REQUIRED)

set(suites core table transform space metric unifrac encode pcoa filter embedding cover dbscan clusterer mapper network safe
           analysis association scale layout same_results figure report delimited text_formats formats saved_network
           reference reference_design reference_files)
if(LINUX AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND suites command) # It needs a shell and strace.
endif()
set(TMAP_SUITES "" CACHE STRING "Build only these test suites, such as 'safe;mapper'")
if(TMAP_SUITES)
  set(suites ${TMAP_SUITES})
endif()

# Each translation unit compiles most of the library again, so the suites share one.
tmap_add_program(tmap_tests main.cpp)
set_target_properties(tmap_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_link_libraries(tmap_tests PRIVATE tmap::formats doctest::doctest)
target_compile_definitions(tmap_tests PRIVATE TMAP_DATA_DIR="${TMAP_DATA_DIR}" TMAP_COMMAND="$<TARGET_FILE:tmap_cli>"
                                              TMAP_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data" DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # There doctest would name its tests by their lines, which repeat within a unit.
  target_compile_definitions(tmap_tests PRIVATE DOCTEST_COUNTER=__COUNTER__)
  target_compile_options(tmap_tests PRIVATE -Wno-c2y-extensions)
  # Debian's doctest includes <ciso646>, which has a #warning.
  target_compile_options(tmap_tests PRIVATE -Wno-cpp)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # On the tests' tiny arrays these warn of paths that are never taken. The address sanitizer checks those that are.
  target_compile_options(tmap_tests PRIVATE -Wno-array-bounds -Wno-free-nonheap-object)
endif()

# All that the suites need. Neither program waits for the other to compile.
add_custom_target(tmap_suites)
add_dependencies(tmap_suites tmap_tests)
if(command IN_LIST suites)
  add_dependencies(tmap_suites tmap_cli)
endif()

foreach(suite IN LISTS suites)
  target_sources(tmap_tests PRIVATE ${suite}_test.cpp)
  set_source_files_properties(${suite}_test.cpp PROPERTIES UNITY_GROUP suites)
  add_test(NAME suite.${suite} COMMAND tmap_tests --source-file=*/${suite}_test.cpp)
  if(suite MATCHES "reference" AND NOT TMAP_DATA_DIR)
    set_tests_properties(suite.${suite} PROPERTIES SKIP_REGULAR_EXPRESSION "test cases: +0 ")
  else()
    set_tests_properties(suite.${suite} PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 ")
  endif()
endforeach()

# Only './run fuzz' and the linter build this.
add_library(tmap_fuzz_target OBJECT EXCLUDE_FROM_ALL fuzz.cpp)
set_target_properties(tmap_fuzz_target PROPERTIES CXX_SCAN_FOR_MODULES OFF)
target_link_libraries(tmap_fuzz_target PUBLIC tmap::formats)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  set(sanitizers -fsanitize=fuzzer,address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  target_compile_options(tmap_fuzz_target PRIVATE ${sanitizers} -O1 -g1 -UNDEBUG -D_GLIBCXX_ASSERTIONS)
  add_executable(tmap_fuzz EXCLUDE_FROM_ALL)
  target_link_libraries(tmap_fuzz PRIVATE tmap_fuzz_target)
  target_link_options(tmap_fuzz PRIVATE ${sanitizers})
endif()

add_subdirectory(manual)

# These build programs as a user would: with the compiler, -O2 and include paths alone.
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  function(add_script_test name script)
    add_test(
      NAME ${name}
      COMMAND
        ${CMAKE_COMMAND} "-DCOMPILER=${CMAKE_CXX_COMPILER}" "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}"
        "-DBINARY_DIR=${PROJECT_BINARY_DIR}" "-DINCLUDES=$<TARGET_PROPERTY:tmap_tests,INCLUDE_DIRECTORIES>" ${ARGN} -P
        ${CMAKE_CURRENT_SOURCE_DIR}/scripts/${script}.cmake)
  endfunction()

  foreach(concept Filter Cover Clusterer Metric EnrichmentScorer)
    add_script_test(misuse.${concept} misuse -DCONCEPT=${concept})
  endforeach()
  add_script_test(headers.link_twice link_twice)
  add_script_test(headers.includes includes)
  if(LINUX AND CMAKE_OBJDUMP AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND CMAKE_BUILD_TYPE STREQUAL "Release")
    add_script_test(kernels.vectorised vector_kernels "-DOBJDUMP=${CMAKE_OBJDUMP}" "-DPROGRAM=$<TARGET_FILE:tmap_cli>")
  endif()
endif()
