add_executable(bench_call main.c)
target_link_libraries(bench_call PRIVATE weft m)
set_target_properties(bench_call PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
