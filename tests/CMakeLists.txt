find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)

set(WEFT_SKIP_STATUS 77)

# Builds the cmocka program test_<name> from SOURCES. It links the public library, or with INTERNAL
# the library's objects and private headers, and then LIBRARIES.
function(weft_add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 test INTERNAL "" "SOURCES;LIBRARIES")
  add_executable(test_${name} ${test_SOURCES})
  target_link_libraries(test_${name} PRIVATE ${test_LIBRARIES} weft_test_support
                        $<IF:$<BOOL:${test_INTERNAL}>,weft_internal,weft>)
endfunction()

# Registers a command as the test <name>, with a label: cpu, standin or gpu. WEFT_TEST_DEVICE tells
# the command which, and its kernel cache stays in the build folder.
function(weft_register_test name label)
  set(environment WEFT_TEST_DEVICE=${label} WEFT_CACHE_DIR=${PROJECT_BINARY_DIR}/kernels/${label})
  if(label STREQUAL standin)
    list(APPEND environment WEFT_CUDA_DRIVER=$<TARGET_FILE:weft_standin_cuda>
                            WEFT_NVRTC=$<TARGET_FILE:weft_standin_nvrtc>)
  endif()
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS ${label} ENVIRONMENT "${environment}"
                                          SKIP_RETURN_CODE ${WEFT_SKIP_STATUS} TIMEOUT 1200)
endfunction()

# A cmocka program that runs once. Takes the arguments of weft_add_test_program.
function(weft_add_test name)
  weft_add_test_program(${name} ${ARGN})
  weft_register_test(${name} cpu test_${name})
endfunction()

# A cmocka program that runs as <name>.cpu, <name>.standin and <name>.gpu.
function(weft_add_device_test name)
  weft_add_test_program(${name} ${ARGN})
  if(standin IN_LIST WEFT_TEST_DEVICES)
    add_dependencies(test_${name} weft_standin_cuda weft_standin_nvrtc)
  endif()
  foreach(label ${WEFT_TEST_DEVICES})
    weft_register_test(${name}.${label} ${label} test_${name})
  endforeach()
endfunction()

file(GLOB areas CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM areas REPLACE /CMakeLists.txt "")
# The stand-in switches stacks in x86-64 assembly.
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(REMOVE_ITEM areas standin)
endif()
set(WEFT_TEST_DEVICES cpu gpu)
if(standin IN_LIST areas)
  list(APPEND WEFT_TEST_DEVICES standin)
endif()
foreach(area ${areas})
  add_subdirectory(${area})
endforeach()
