find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)

file(GLOB generator CONFIGURE_DEPENDS generator/*.py)
file(GLOB tables CONFIGURE_DEPENDS table/*.toml)
foreach(table ${tables})
  cmake_path(GET table STEM area)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/entries/${area}.c)
  add_custom_command(
    OUTPUT ${source}
    COMMAND Python::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/generator/entries.py ${table} ${source}
    DEPENDS ${table} ${generator}
    COMMENT "Generating NPP's entry points for ${area}"
    VERBATIM)
  list(APPEND entries ${source})
endforeach()
# They only pass their arguments on, and there are thousands.
set_source_files_properties(${entries} PROPERTIES COMPILE_OPTIONS "-O0;-g0;-fno-sanitize=all")

file(GLOB sources CONFIGURE_DEPENDS core/*.c adapters/*.c)
add_library(weft_npp SHARED ${sources} ${entries})
add_library(weft::npp ALIAS weft_npp)
target_include_directories(weft_npp PRIVATE .)
target_link_libraries(weft_npp PRIVATE weft Threads::Threads m)
# Threads that end after a dlclose still free their streams.
target_link_options(weft_npp PRIVATE LINKER:-z,nodelete)
set_target_properties(
  weft_npp PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} EXPORT_NAME npp
                      INSTALL_RPATH $ORIGIN)
if(WEFT_INSTALL)
  install(TARGETS weft_npp EXPORT weft)
endif()
