# Two files that each include every header link together, so no header defines anything that is not inline.

include(${CMAKE_CURRENT_LIST_DIR}/compile.cmake)
file(GLOB_RECURSE headers ${SOURCE_DIR}/include/tmap/*.hpp)
list(TRANSFORM headers REPLACE "(.+)" "#include \"\\1\"\n")
set(name ${BINARY_DIR}/every_header)
file(WRITE ${name}.cpp ${headers})
execute_process(COMMAND ${compile} -c ${name}.cpp -o ${name}.o COMMAND_ERROR_IS_FATAL ANY)
file(COPY_FILE ${name}.o ${name}_again.o)
execute_process(COMMAND ${COMPILER} -r -nostdlib ${name}.o ${name}_again.o -o ${name}_twice.o COMMAND_ERROR_IS_FATAL ANY)
