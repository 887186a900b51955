# In PROGRAM, no AVX-512 kernel takes its registers apart lane by lane, or calls out to compare them. A compiler that does
# so gives the same results several times slower, which no other test would see.

execute_process(COMMAND ${OBJDUMP} --disassemble --no-show-raw-insn ${PROGRAM}
                COMMAND grep -E ">:$|valign[dq]|vpinsr[dq]|vinsertps" OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
if(text MATCHES "<([^\n]*4simd7Chooser[^\n]*)>:")
  message(FATAL_ERROR "${CMAKE_MATCH_1} was not inlined.")
endif()

string(REGEX MATCHALL "<[^\n]*run_avx512[^\n]*>:\n( [^\n]*\n)*" kernels "${text}")
if(NOT kernels)
  message(FATAL_ERROR "${PROGRAM} has no AVX-512 kernel.")
endif()
foreach(kernel IN LISTS kernels)
  string(REGEX MATCHALL "\n " lane_moves "${kernel}")
  list(LENGTH lane_moves count)
  # Taking one register of doubles apart and putting it together again makes more.
  if(count GREATER 4)
    message(SEND_ERROR "A kernel moves single lanes ${count} times:\n${kernel}")
  endif()
endforeach()
