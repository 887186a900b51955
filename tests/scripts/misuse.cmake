# A policy that breaks CONCEPT gives one short error, which names it.

include(${CMAKE_CURRENT_LIST_DIR}/compile.cmake)
execute_process(COMMAND ${compile} -fsyntax-only -DBREAK_${CONCEPT} ${SOURCE_DIR}/tests/misuse.cpp
                ERROR_VARIABLE text)
string(REGEX MATCHALL " error: " errors "${text}")
string(REGEX MATCHALL "\n" lines "${text}")
list(LENGTH errors error_count)
list(LENGTH lines line_count)
if(NOT error_count EQUAL 1 OR line_count GREATER 35 OR NOT text MATCHES "tmap::${CONCEPT}:")
  message(FATAL_ERROR "Expected one short error that names ${CONCEPT}, but got:\n${text}")
endif()
