# Makes the package in <build>/python/weft, from where it can be imported, and installs it for wheels.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
set(package ${CMAKE_CURRENT_BINARY_DIR}/weft)

# pyarrow is the one wheel that carries the headers of both DLPack and xxHash. It is not linked.
execute_process(
  COMMAND ${Python_EXECUTABLE} -c "import pyarrow; print(pyarrow.get_include(), end='')"
  OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
if(SKBUILD)
  target_include_directories(weft_base SYSTEM PRIVATE ${headers}/arrow/vendored/xxhash)
endif()

file(GLOB sources CONFIGURE_DEPENDS native/*.c)
add_library(weft_extension MODULE ${sources})
target_include_directories(weft_extension SYSTEM PRIVATE ${headers})
target_compile_definitions(weft_extension PRIVATE Py_LIMITED_API=0x030B0000)
target_link_libraries(weft_extension PRIVATE weft::static Python::Module)
target_link_options(weft_extension PRIVATE LINKER:--exclude-libs,ALL)
# The library looks for NVRTC by name, and this path leads it to NVIDIA's wheels for CUDA 13 and 12.
set_target_properties(
  weft_extension
  PROPERTIES OUTPUT_NAME _core
             PREFIX ""
             SUFFIX .abi3.so
             LIBRARY_OUTPUT_DIRECTORY ${package}
             BUILD_WITH_INSTALL_RPATH ON
             INSTALL_RPATH "$ORIGIN/../nvidia/cu13/lib;$ORIGIN/../nvidia/cuda_nvrtc/lib")

set(generated _functions.py _functions.pyi _methods.py _methods.pyi)
list(TRANSFORM generated PREPEND ${package}/)
add_custom_command(
  OUTPUT ${generated}
  COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/generate.py
          $<TARGET_FILE:weft_extension> ${package}
  DEPENDS generate.py weft_extension
  COMMENT "Writing Python's operations"
  VERBATIM)
add_custom_target(weft_python ALL DEPENDS ${generated})

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} weft/*.py weft/*.pyi
     weft/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(module ${modules})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module}
       SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS weft_extension DESTINATION weft)
  install(FILES ${generated} DESTINATION weft)
endif()
