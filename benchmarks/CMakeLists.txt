find_package(benchmark REQUIRED)

foreach(name IN ITEMS stages policy simulation)
  tmap_add_program(tmap_${name} ${name}.cpp)
  target_link_libraries(tmap_${name} PRIVATE tmap::formats)
  target_compile_features(tmap_${name} PRIVATE cxx_std_23)
endforeach()
target_link_libraries(tmap_stages PRIVATE benchmark::benchmark)
target_compile_definitions(tmap_stages PRIVATE TMAP_DATA_DIR="${TMAP_DATA_DIR}")
