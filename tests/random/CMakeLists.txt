file(GLOB writers CONFIGURE_DEPENDS write_*.c)
add_library(weft_programs STATIC cases.c draft.c explain.c generate.c trial.c ${writers})
target_link_libraries(weft_programs PUBLIC weft_harness)

# All are named, so that the library comes after them on the link line.
set(libraries weft_programs weft_harness weft_reference)
foreach(name random directed composites)
  weft_add_device_test(${name} SOURCES test_${name}.c LIBRARIES ${libraries})
endforeach()
weft_add_test(reference SOURCES test_reference.c LIBRARIES ${libraries})
# Nearly all of its time is NVRTC's own, which the sanitizers multiply and cannot check.
if(NOT WEFT_SANITIZE)
  weft_add_test(nvrtc INTERNAL SOURCES test_nvrtc.c LIBRARIES ${libraries})
endif()
weft_add_test(traces SOURCES test_traces.c LIBRARIES ${libraries})
target_compile_definitions(test_traces PRIVATE JOB_FOLDER="${PROJECT_SOURCE_DIR}/bench/jobs")
