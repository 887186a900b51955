find_package(benchmark REQUIRED)

tmap_add_program(tmap_stages stages.cpp)
target_link_libraries(tmap_stages PRIVATE tmap::formats benchmark::benchmark)
target_compile_definitions(tmap_stages PRIVATE TMAP_DATA_DIR="${TMAP_DATA_DIR}")

tmap_add_program(tmap_policy policy.cpp)
target_link_libraries(tmap_policy PRIVATE tmap::formats)

tmap_add_program(tmap_simulation simulation.cpp)
target_link_libraries(tmap_simulation PRIVATE tmap::formats)
