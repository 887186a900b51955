find_package(doctest REQUIRED)

# Eigen and Boost are slow to parse, so each group of suites is one translation unit.
set(data_suites core table transform space metric unifrac encode)
set(lens_suites pcoa filter embedding cover dbscan clusterer)
set(network_suites mapper network safe analysis reference)
set(design_suites association reference_design scale)
set(picture_suites layout figure report)
set(file_suites delimited text_formats formats saved_network command reference_files)
tmap_add_program(tmap_tests main.cpp)
set_target_properties(tmap_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(group data lens network design picture file)
  list(APPEND suites ${${group}_suites})
  list(TRANSFORM ${group}_suites APPEND _test.cpp OUTPUT_VARIABLE sources)
  target_sources(tmap_tests PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
endforeach()
target_link_libraries(tmap_tests PRIVATE tmap::formats doctest::doctest)
target_compile_definitions(tmap_tests PRIVATE TMAP_DATA_DIR="${TMAP_DATA_DIR}" TMAP_COMMAND="$<TARGET_FILE:tmap_cli>"
                                              TMAP_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data" DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
add_dependencies(tmap_tests tmap_cli)

# Only './run fuzz' and the linter build this.
add_library(tmap_fuzz_target OBJECT EXCLUDE_FROM_ALL fuzz.cpp)
target_link_libraries(tmap_fuzz_target PUBLIC tmap::formats)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  set(sanitizers -fsanitize=fuzzer,address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  target_compile_options(tmap_fuzz_target PRIVATE ${sanitizers} -O1 -g1 -UNDEBUG -D_GLIBCXX_ASSERTIONS)
  add_executable(tmap_fuzz EXCLUDE_FROM_ALL)
  target_link_libraries(tmap_fuzz PRIVATE tmap_fuzz_target)
  target_link_options(tmap_fuzz PRIVATE ${sanitizers})
endif()

foreach(suite IN LISTS suites)
  add_test(NAME ${suite} COMMAND tmap_tests --source-file=*/${suite}_test.cpp)
  if(suite MATCHES "reference" AND NOT TMAP_DATA_DIR)
    set_tests_properties(${suite} PROPERTIES SKIP_REGULAR_EXPRESSION "test cases: +0 ")
  else()
    set_tests_properties(${suite} PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 ")
  endif()
endforeach()

add_test(NAME simulate COMMAND tmap_cli simulate --out cohort)
add_test(NAME example.pipeline COMMAND pipeline cohort/table.tsv cohort/metadata.tsv)
add_test(NAME example.custom_policies COMMAND custom_policies)
set_tests_properties(simulate PROPERTIES FIXTURES_SETUP cohort)
set_tests_properties(example.pipeline PROPERTIES FIXTURES_REQUIRED cohort PASS_REGULAR_EXPRESSION
                                                 "has_pet is enriched in [1-9].*height is enriched in 0")
set_tests_properties(example.custom_policies PROPERTIES PASS_REGULAR_EXPRESSION
                                                        "^10 nodes, 10 edges. height is enriched in 4")

if(TMAP_DATA_DIR)
  set(cohorts ${TMAP_DATA_DIR}/data/cohorts)
  add_test(NAME example.paper_findings COMMAND paper_findings ${cohorts}/fgfp/FGFP_genus_data.csv ${cohorts}/emp/genus.tsv.gz
                                               ${cohorts}/emp/emp_qiime_mapping_subset_2k.tsv)
  string(REPEAT "  (Faecalibacterium|unclassified_Ruminococcaceae|Prevotella|Bacteroides), [0-9]+ nodes\n" 4 strata)
  set(classes "empo_1=Free-living leads.*level: 2[0-9][0-9] 1[0-9][0-9] [0-9][0-9]\n21 of 21 ")
  set_tests_properties(example.paper_findings PROPERTIES PASS_REGULAR_EXPRESSION
                                                         "0.799 against the lens's 0.514.*:\n${strata}${classes}")
endif()

# These build programs as a user would: with the compiler, -O2 and include paths alone.
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  function(add_script_test name script)
    add_test(
      NAME ${name}
      COMMAND
        ${CMAKE_COMMAND} "-DCOMPILER=${CMAKE_CXX_COMPILER}" "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}"
        "-DBINARY_DIR=${PROJECT_BINARY_DIR}" "-DDATA_DIR=${TMAP_DATA_DIR}"
        "-DINCLUDES=$<TARGET_PROPERTY:tmap_tests,INCLUDE_DIRECTORIES>" ${ARGN} -P
        ${CMAKE_CURRENT_SOURCE_DIR}/scripts/${script}.cmake)
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "^skipped")
  endfunction()

  foreach(concept Filter Cover Clusterer Metric EnrichmentScorer)
    add_script_test(misuse.${concept} misuse -DCONCEPT=${concept})
  endforeach()
  add_script_test(design.pipeline design_program -DNUMBER=1 "-DEXPECTED=7 components")
  add_script_test(design.lambdas design_program -DNUMBER=2 "-DEXPECTED=10 8")
  add_script_test(install install)
endif()
