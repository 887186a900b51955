# The examples run, and the manual says what they and the command really do.

# The design document's programs come first, where no example's includes can help them.
if(TMAP_DATA_DIR)
  file(READ ${TMAP_DATA_DIR}/spec/design.md design)
  if(NOT design MATCHES "```cpp\n([^`]*)```[^`]*```cpp\n([^`]*)```")
    message(FATAL_ERROR "The design document does not start with two programs")
  endif()
  tmap_join_text(design_lambdas "${CMAKE_MATCH_2}")
  tmap_join_text(design_pipeline "${CMAKE_MATCH_1}")
endif()
set(examples pipeline custom_policies snippets paper_findings)
list(TRANSFORM examples REPLACE ".+" "${PROJECT_SOURCE_DIR}/examples/\\0.cpp")
tmap_add_joined_program(tmap_examples ${examples})
target_link_libraries(tmap_examples PRIVATE tmap::formats)

add_test(NAME simulate COMMAND tmap_cli simulate --out cohort)
set_tests_properties(simulate PROPERTIES FIXTURES_SETUP cohort)
add_test(NAME example.pipeline COMMAND tmap_examples pipeline cohort/table.tsv cohort/metadata.tsv)
set_tests_properties(example.pipeline PROPERTIES FIXTURES_REQUIRED cohort PASS_REGULAR_EXPRESSION
                                                 "has_pet is enriched in [1-9].*height is enriched in 0")

# What these two print is compared with the pages that quote them.
add_test(NAME example.custom_policies COMMAND tmap_examples custom_policies)
add_test(NAME example.snippets COMMAND tmap_examples snippets)

if(TMAP_DATA_DIR)
  set(cohorts ${TMAP_DATA_DIR}/data/cohorts)
  set(fgfp ${cohorts}/fgfp/FGFP_genus_data.csv)
  add_test(NAME design.pipeline COMMAND tmap_examples design_pipeline ${fgfp} ${cohorts}/fgfp/FGFP_metadata_ready.tsv)
  set_tests_properties(design.pipeline PROPERTIES PASS_REGULAR_EXPRESSION "^7 components\n")
  add_test(NAME design.lambdas COMMAND tmap_examples design_lambdas)
  set_tests_properties(design.lambdas PROPERTIES PASS_REGULAR_EXPRESSION "^10 8\n")

  add_test(NAME example.paper_findings COMMAND tmap_examples paper_findings ${fgfp} ${cohorts}/emp/genus.tsv.gz
                                               ${cohorts}/emp/emp_qiime_mapping_subset_2k.tsv)
  string(REPEAT "  (Faecalibacterium|unclassified_Ruminococcaceae|Prevotella|Bacteroides), [0-9]+ nodes\n" 4 strata)
  set(classes "empo_1=Free-living leads.*level: 2[0-9][0-9] 1[0-9][0-9] [0-9][0-9]\n21 of 21 ")
  set_tests_properties(example.paper_findings PROPERTIES PASS_REGULAR_EXPRESSION
                                                         "0.799 against the lens's 0.514.*:\n${strata}${classes}")
endif()

file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/*.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set(cmake ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DPROGRAMS=$<TARGET_FILE_DIR:tmap_cli>)
add_test(NAME manual.links COMMAND ${cmake} "-DPAGES=${pages}" -P ${CMAKE_CURRENT_SOURCE_DIR}/links.cmake)

# The manual's commands are for a POSIX shell.
if(NOT UNIX)
  return()
endif()
set(inputs ${CMAKE_CURRENT_BINARY_DIR}/inputs)
add_test(NAME manual.inputs COMMAND ${cmake} -DFOLDER=${inputs} -P ${CMAKE_CURRENT_SOURCE_DIR}/inputs.cmake)
set_tests_properties(manual.inputs PROPERTIES FIXTURES_SETUP manual_inputs)

list(REMOVE_ITEM pages docs/install.md)  # Each of its routes has a test of its own.
foreach(page IN LISTS pages)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${page})
  file(STRINGS ${PROJECT_SOURCE_DIR}/${page} fences REGEX "```")
  if(NOT fences)
    continue()
  endif()
  cmake_path(GET page STEM name)
  add_test(NAME manual.${name}
           COMMAND ${cmake} -DPAGE=${page} "-DEXAMPLES=pipeline;custom_policies;snippets" -DINPUTS=${inputs}
                   -DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/pages/${name} -P ${CMAKE_CURRENT_SOURCE_DIR}/blocks.cmake)
  set_tests_properties(manual.${name} PROPERTIES FIXTURES_REQUIRED manual_inputs)
endforeach()
