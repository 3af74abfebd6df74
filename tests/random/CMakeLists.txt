add_library(weft_programs STATIC cases.c draft.c explain.c generate.c trial.c write_elements.c
                                 write_reductions.c write_spatial.c)
target_link_libraries(weft_programs PUBLIC weft_harness)

foreach(name random directed composites)
  weft_add_device_test(${name} SOURCES test_${name}.c LIBRARIES weft_programs)
endforeach()
weft_add_test(reference SOURCES test_reference.c LIBRARIES weft_programs)
weft_add_test(nvrtc INTERNAL SOURCES test_nvrtc.c LIBRARIES weft_programs)
weft_add_test(traces SOURCES test_traces.c LIBRARIES weft_programs)
target_compile_definitions(test_traces PRIVATE JOB_FOLDER="${PROJECT_SOURCE_DIR}/bench/jobs")
