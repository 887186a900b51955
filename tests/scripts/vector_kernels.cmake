# In PROGRAM, no AVX-512 kernel compares its registers lane by lane, or calls out to compare them. A compiler that does so
# gives the same results several times slower, which no other test would see.

cmake_minimum_required(VERSION 4.4)
set(lane_move "valign[dq]|vpinsr[dq]|vinsertps|vextractf64x2")
set(lane_comparison "comis[sd]|vm(in|ax)s[sd]|vcmp[a-z]+s[sd]")
execute_process(COMMAND ${OBJDUMP} --disassemble --no-show-raw-insn ${PROGRAM}
                COMMAND grep -E ">:$|${lane_move}|${lane_comparison}" OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
if(text MATCHES "<([^\n]*4simd7Chooser[^\n]*)>:")
  message(FATAL_ERROR "${CMAKE_MATCH_1} was not inlined.")
endif()

string(REGEX MATCHALL "<[^\n]*run_avx512[^\n]*>:\n( [^\n]*\n)*" kernels "${text}")
if(NOT kernels)
  message(FATAL_ERROR "${PROGRAM} has no AVX-512 kernel.")
endif()
foreach(kernel IN LISTS kernels)
  string(REGEX MATCHALL "${lane_comparison}" comparisons "${kernel}")
  list(LENGTH comparisons count)
  # A register has at least eight lanes.
  if(count GREATER_EQUAL 8 AND kernel MATCHES "${lane_move}")
    string(REGEX MATCH "<[^\n]*>" name "${kernel}")
    message(SEND_ERROR "${count} comparisons of single lanes are in ${name}")
  endif()
endforeach()
