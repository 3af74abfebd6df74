add_library(runtime_fixture STATIC fixture.c)
target_link_libraries(runtime_fixture PUBLIC weft_test_support Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(runtime_fixture PUBLIC ${PROJECT_SOURCE_DIR}/src)

weft_add_test(runtime_overlap INTERNAL SOURCES test_overlap.c)

foreach(name memory finish plans load)
  weft_add_device_test(runtime_${name} SOURCES test_${name}.c LIBRARIES runtime_fixture)
endforeach()

weft_add_device_test(runtime_no_memory INTERNAL SOURCES test_no_memory.c LIBRARIES runtime_fixture)
foreach(function malloc calloc reallocarray strdup posix_memalign)
  target_link_options(test_runtime_no_memory PRIVATE LINKER:--wrap=${function})
endforeach()

list(REMOVE_ITEM WEFT_TEST_DEVICES cpu)
foreach(name cuda processes bundles)
  weft_add_device_test(runtime_${name} SOURCES test_${name}.c LIBRARIES runtime_fixture)
endforeach()
target_compile_definitions(test_runtime_bundles
                           PRIVATE FORMAT_1_BUNDLE="${CMAKE_CURRENT_SOURCE_DIR}/format-1.bundle")

find_path(CUDA_TYPEDEFS_DIR cudaTypedefs.h HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES include)
if(CUDA_TYPEDEFS_DIR)
  add_library(runtime_declarations OBJECT declarations.c)
  target_link_libraries(runtime_declarations PRIVATE runtime_fixture)
  target_include_directories(runtime_declarations SYSTEM PRIVATE ${CUDA_TYPEDEFS_DIR})
endif()
