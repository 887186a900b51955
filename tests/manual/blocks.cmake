# The fenced blocks of PAGE are true. They are taken in order, in one folder that starts with the files of inputs.cmake.
#
#   cpp    is part of one of the EXAMPLES.
#   sh     is run, and succeeds.
#   text   is part of what the last sh block printed, or the example that holds the last cpp block.
#
# A block of any other kind fails. Directly above a block, <!-- not checked: REASON --> exempts it, and
# <!-- quoted from FILE --> says that each of its lines is somewhere in that file.

cmake_minimum_required(VERSION 4.4)
include(${CMAKE_CURRENT_LIST_DIR}/markdown.cmake)

function(run_in_folder)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${FOLDER} RESULT_VARIABLE status OUTPUT_VARIABLE output
                  ERROR_VARIABLE output)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${place}: this fails (${status}):\n${output}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(find_example code)
  foreach(name IN LISTS EXAMPLES)
    file(READ ${SOURCE_DIR}/examples/${name}.cpp source)
    has_lines("${source}" "${code}" found)
    if(found)
      set(example ${name} PARENT_SCOPE)
      return()
    endif()
  endforeach()
  message(FATAL_ERROR "${place}: this code is in none of the examples (${EXAMPLES})")
endfunction()

function(check_quotation file rest)
  file(READ ${SOURCE_DIR}/${file} source)
  set(line 1)
  while(rest MATCHES "\n")
    take_until("\n" quoted)
    string(FIND "${source}" "${quoted}" start)
    if(start EQUAL -1)
      message(SEND_ERROR "${place}: ${file} does not say: ${quoted}")
    endif()
  endwhile()
endfunction()

file(REMOVE_RECURSE ${FOLDER})
file(COPY ${INPUTS}/ DESTINATION ${FOLDER})
# Pages call the command by name, or as build/tmap.
file(MAKE_DIRECTORY ${FOLDER}/build)
file(CREATE_LINK ${PROGRAMS}/tmap ${FOLDER}/build/tmap SYMBOLIC)
set(ENV{PATH} "${FOLDER}/build:$ENV{PATH}")

set(example "")
set(output "")
read_page(${PAGE})
foreach(block IN LISTS blocks)
  set(place ${place_${block}})
  set(body "${body_${block}}")
  if(before_${block} MATCHES "<!-- not checked: ([^\n]+) -->$")
    message(STATUS "${place}: not checked: ${CMAKE_MATCH_1}")
  elseif(before_${block} MATCHES "<!-- quoted from ([^ ]+) -->$")
    check_quotation(${CMAKE_MATCH_1} "${body}")
  elseif(language_${block} STREQUAL "cpp")
    find_example("${body}")
  elseif(language_${block} STREQUAL "sh")
    set(example "")
    file(WRITE ${FOLDER}/block.sh "${body}")
    run_in_folder(sh -e block.sh)
  elseif(language_${block} STREQUAL "text")
    if(example)
      if(NOT DEFINED output_of_${example})
        run_in_folder(${PROGRAMS}/tmap_examples ${example})
        set(output_of_${example} "${output}")
      endif()
      set(output "${output_of_${example}}")
    endif()
    has_lines("${output}" "${body}" found)
    if(NOT found)
      message(SEND_ERROR "${place}: this is not part of the output, which is:\n${output}")
    endif()
  else()
    message(SEND_ERROR "${place}: a block must be cpp, sh or text, or say why it is not checked")
  endif()
endforeach()
