include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  message(STATUS "No working nvcc: bench_gpu is left out. If nvcc refuses this GCC as too new, "
                 "name an older one in CUDAHOSTCXX")
  return()
endif()
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  # CUB picks its tuning by the architecture that it was compiled for.
  set(CMAKE_CUDA_ARCHITECTURES 80 90)
endif()
enable_language(CXX CUDA)
find_package(CUDAToolkit REQUIRED)

set(NPP_ROOT "" CACHE PATH "A folder with NPP's include/ and lib/, if the toolkit lacks them")
find_path(NPP_INCLUDE_DIR npp.h HINTS ${NPP_ROOT}/include ${CUDAToolkit_INCLUDE_DIRS})
if(NOT NPP_INCLUDE_DIR)
  message(STATUS "No NPP: bench_gpu is left out. Set NPP_ROOT to build it")
  return()
endif()

add_executable(bench_gpu main.cpp device.cpp kernels.cu cub.cu npp.cpp npp_jobs.cpp programs.cpp
                         records.cpp host.cpp)
# C++20 is the newest that nvcc 13.0 takes.
set_target_properties(bench_gpu PROPERTIES CXX_STANDARD 23 CUDA_STANDARD 20
                                           RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(bench_gpu SYSTEM PRIVATE ${NPP_INCLUDE_DIR})
target_link_libraries(bench_gpu PRIVATE weft CUDA::cudart_static)
foreach(part c ial icc idei if ig im ist itc s)
  find_library(NPP_${part}_LIBRARY npp${part} REQUIRED
               HINTS ${NPP_ROOT}/lib ${CUDAToolkit_LIBRARY_DIR})
  target_link_libraries(bench_gpu PRIVATE ${NPP_${part}_LIBRARY})
endforeach()
