find_package(benchmark REQUIRED)

foreach(name IN ITEMS stages policy simulation)
  tmap_add_program(tmap_${name} ${name}.cpp)
  set_target_properties(tmap_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endforeach()

# The linter reads the three as one, under this folder's settings.
tmap_add_joined_program(tmap_benchmarks stages.cpp policy.cpp simulation.cpp)
set_target_properties(tmap_benchmarks PROPERTIES EXCLUDE_FROM_ALL ON)
configure_file(.clang-tidy .clang-tidy COPYONLY)

foreach(name IN ITEMS stages policy simulation benchmarks)
  target_link_libraries(tmap_${name} PRIVATE tmap::formats)
  target_compile_features(tmap_${name} PRIVATE cxx_std_23)
endforeach()
foreach(name IN ITEMS stages benchmarks)
  target_link_libraries(tmap_${name} PRIVATE benchmark::benchmark)
  target_compile_definitions(tmap_${name} PRIVATE TMAP_DATA_DIR="${TMAP_DATA_DIR}")
endforeach()
