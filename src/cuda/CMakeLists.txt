file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/math/* kernels/*)

set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded.c)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/src "-DFILES=${headers}"
          -DOUTPUT=${embedded} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${headers} embed.cmake
  COMMENT "Embedding the kernels' headers"
  VERBATIM)

weft_add_part(cuda ${sources} ${embedded})
