# Another project finds the installed package, after it has been moved, and runs a program built on it.

set(work ${BINARY_DIR}/install_test)
file(REMOVE_RECURSE ${work})
macro(step)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endmacro()

step(${CMAKE_COMMAND} --install ${BINARY_DIR} --prefix ${work}/installed)
file(RENAME ${work}/installed ${work}/moved)
step(${CMAKE_COMMAND} -S ${SOURCE_DIR}/tests/consumer -B ${work}/build -DCMAKE_PREFIX_PATH=${work}/moved
     -DCMAKE_CXX_COMPILER=${COMPILER})
step(${CMAKE_COMMAND} --build ${work}/build)
step(${work}/build/consumer)
