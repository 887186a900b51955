cmake_minimum_required(VERSION 3.21)
project(consumer CXX)

find_package(tmap REQUIRED COMPONENTS formats)
add_executable(consumer ../../examples/custom_policies.cpp)
target_link_libraries(consumer PRIVATE tmap::tmap)
