# Program NUMBER of the design document compiles as it is written there, and prints EXPECTED first.

if(NOT DATA_DIR)
  message("skipped: TMAP_DATA_DIR is not set")
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/compile.cmake)
file(READ ${DATA_DIR}/spec/design.md rest)
foreach(passed RANGE 1 ${NUMBER})
  if(NOT rest MATCHES "```cpp\n([^`]*)```(.*)")
    message(FATAL_ERROR "The design document has no program ${NUMBER}")
  endif()
  set(program "${CMAKE_MATCH_1}")
  set(rest "${CMAKE_MATCH_2}")
endforeach()

set(name ${BINARY_DIR}/design_program_${NUMBER})
set(fgfp ${DATA_DIR}/data/cohorts/fgfp)
file(WRITE ${name}.cpp "${program}")
execute_process(COMMAND ${compile} ${name}.cpp -o ${name} COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${name} ${fgfp}/FGFP_genus_data.csv ${fgfp}/FGFP_metadata_ready.tsv OUTPUT_VARIABLE output
                COMMAND_ERROR_IS_FATAL ANY)
if(NOT output MATCHES "^${EXPECTED}\n")
  message(FATAL_ERROR "Expected '${EXPECTED}' first, but got:\n${output}")
endif()
