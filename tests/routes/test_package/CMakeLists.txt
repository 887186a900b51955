# A small program on an installed tmap, however it was installed.
cmake_minimum_required(VERSION 4.4)
project(probe CXX)

option(FORMATS "Try tmap::formats, not tmap::tmap" ON)
if(FORMATS)
  find_package(tmap CONFIG REQUIRED COMPONENTS formats)
  add_executable(probe formats.cpp)
  target_link_libraries(probe PRIVATE tmap::formats)
else()
  find_package(tmap CONFIG REQUIRED)
  add_executable(probe core.cpp)
  target_link_libraries(probe PRIVATE tmap::tmap)
endif()
