# Sets `compile` to the plainest command that builds a program on tmap.

cmake_policy(VERSION 4.4)
list(REMOVE_ITEM INCLUDES /usr/include "")
list(TRANSFORM INCLUDES PREPEND -I)
set(compile ${COMPILER} -std=c++20 -O2 -pthread ${INCLUDES})
