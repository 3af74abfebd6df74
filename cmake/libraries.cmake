# The same objects make three libraries: weft, weft_static and, for tests, weft_internal.
find_package(Threads REQUIRED)
set(system_libraries Threads::Threads m ${CMAKE_DL_LIBS})

# Before 1.0, each minor release may change the binary interface.
add_library(weft SHARED)
add_library(weft::weft ALIAS weft)
set_target_properties(weft PROPERTIES VERSION ${PROJECT_VERSION}
                                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# Its symbols stay visible to whatever links it.
add_library(weft_internal STATIC EXCLUDE_FROM_ALL)
target_include_directories(weft_internal PUBLIC include src)
target_link_libraries(weft_internal PUBLIC ${system_libraries})

# An archive of separate objects would claim names such as `fail` in the user's program, so they are
# joined into one, whose hidden symbols then become local.
set(joined ${PROJECT_BINARY_DIR}/src/weft$<CONFIG>.o)
add_custom_command(
  OUTPUT ${joined}
  COMMAND ${CMAKE_LINKER} -r --whole-archive $<TARGET_FILE:weft_internal> -o ${joined}
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${joined}
  DEPENDS weft_internal
  COMMENT "Hiding the static library's own symbols"
  VERBATIM)
add_library(weft_static STATIC EXCLUDE_FROM_ALL ${joined})
add_library(weft::static ALIAS weft_static)
set_target_properties(weft_static PROPERTIES OUTPUT_NAME weft EXPORT_NAME static LINKER_LANGUAGE C)

foreach(library weft weft_static)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PRIVATE ${system_libraries})
endforeach()

# Adds the object library weft_<name>, built from the given sources, to the libraries.
function(weft_add_part name)
  add_library(weft_${name} OBJECT ${ARGN})
  target_include_directories(weft_${name} BEFORE PRIVATE ${PROJECT_SOURCE_DIR}/include
                                                         ${PROJECT_SOURCE_DIR}/src)
  # Only machine code can be joined.
  target_compile_options(weft_${name} PRIVATE -fno-lto)
  set_target_properties(weft_${name} PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
  target_sources(weft PRIVATE $<TARGET_OBJECTS:weft_${name}>)
  target_sources(weft_internal PRIVATE $<TARGET_OBJECTS:weft_${name}>)
endfunction()
