# Stand-ins for libcuda and libnvrtc, chosen through WEFT_CUDA_DRIVER and WEFT_NVRTC. They build each
# generated kernel for the host and run its threads as fibres. They are never installed.

add_library(weft_standin_cuda MODULE device.c fibre.c grid.c memory.c modules.c streams.c)
target_include_directories(weft_standin_cuda PRIVATE ${PROJECT_SOURCE_DIR}/include
                                                     ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(weft_standin_cuda PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_source_files_properties(fibre.c grid.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)

# A misaligned access faults on a GPU, so every build checks for it; Clang's check misses copies of
# structs. Without start files, .bss holds nothing but the kernel's shared memory. -fwhole-program
# gives a template's shared memory red zones.
find_program(STANDIN_COMPILER g++ REQUIRED)
set(command
    ${STANDIN_COMPILER} -x c++ -std=c++20 -O0 -g1 -pipe -shared -fPIC -nostdlib -w -fwhole-program
    -fvisibility=hidden -fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-strict-aliasing
    -fno-zero-initialized-in-bss -ffp-contract=off -fno-sanitize-recover=all -D__CUDACC_RTC__ -I.
    -I${CMAKE_CURRENT_SOURCE_DIR} -include device.hpp)
if(WEFT_SANITIZE)
  list(APPEND command -fsanitize=address,undefined)
else()
  list(APPEND command -fsanitize=alignment -DSTANDIN_OWN_HANDLER)
endif()
list(JOIN command "\",\"" command)

add_library(weft_standin_nvrtc MODULE nvrtc.c)
target_compile_definitions(weft_standin_nvrtc PRIVATE "STANDIN_COMMAND=\"${command}\"")
# Cached kernels are keyed on this library's date, so it is rebuilt with what they include.
set_source_files_properties(
  nvrtc.c PROPERTIES OBJECT_DEPENDS
                     "${CMAKE_CURRENT_SOURCE_DIR}/device.hpp;${CMAKE_CURRENT_SOURCE_DIR}/entry.hpp")

weft_add_test_program(standin INTERNAL SOURCES test_standin.c)
add_dependencies(test_standin weft_standin_cuda weft_standin_nvrtc)
foreach(label standin gpu)
  weft_register_test(standin.${label} ${label} test_standin)
endforeach()
