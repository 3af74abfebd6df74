# The tests' reference and harness, without cmocka.
set(tests ${PROJECT_SOURCE_DIR}/tests)
file(GLOB sources CONFIGURE_DEPENDS ${tests}/reference/*.c ${tests}/harness/*.c)
add_executable(bench_check main.c ${sources} ${tests}/support/guarded.c ${tests}/support/random.c
                           ${tests}/support/require.c)
target_include_directories(bench_check PRIVATE ${tests})
target_link_libraries(bench_check PRIVATE weft m)
set_target_properties(bench_check PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
