option(WEFT_IMAGES "Read and write image files through libvips, where it is installed" ON)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(weft_command ${sources})
target_link_libraries(weft_command PRIVATE weft m ${CMAKE_DL_LIBS})
set_target_properties(weft_command PROPERTIES OUTPUT_NAME weft
                                              RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_package(PkgConfig QUIET)
if(WEFT_IMAGES AND PkgConfig_FOUND)
  pkg_check_modules(VIPS QUIET IMPORTED_TARGET vips>=8.12 libtiff-4)
endif()

# libvips brings about a hundred shared libraries, so it is loaded with the first image.
if(WEFT_IMAGES AND VIPS_FOUND)
  add_library(weft_images MODULE images/vips.c images/planar_tiff.c)
  target_link_libraries(weft_images PRIVATE weft PkgConfig::VIPS)
  set_target_properties(weft_images PROPERTIES PREFIX "" OUTPUT_NAME weft-images
                                               LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_compile_definitions(weft_command PRIVATE IMAGE_MODULE="$<TARGET_FILE_NAME:weft_images>")
  add_dependencies(weft_command weft_images)
else()
  message(STATUS "No libvips: the weft command will take .npy and raw files only")
endif()
