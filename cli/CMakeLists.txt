option(WEFT_IMAGES "Read and write image files through libvips, where it is installed" ON)
include(GNUInstallDirs)

file(GLOB sources CONFIGURE_DEPENDS *.c batch/*.c)
add_executable(weft_command ${sources})
add_executable(weft::command ALIAS weft_command)
target_include_directories(weft_command BEFORE PRIVATE .)
target_link_libraries(weft_command PRIVATE weft Threads::Threads m ${CMAKE_DL_LIBS})
file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(
  weft_command PROPERTIES OUTPUT_NAME weft RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                          EXPORT_NAME command INSTALL_RPATH $ORIGIN/${libraries})
if(WEFT_INSTALL)
  configure_file(weft.1.in weft.1 @ONLY)
  install(TARGETS weft_command EXPORT weft)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/weft.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

find_package(PkgConfig QUIET)
if(WEFT_IMAGES AND PkgConfig_FOUND)
  pkg_check_modules(WEFT_VIPS QUIET IMPORTED_TARGET vips>=8.12 libtiff-4)
endif()
if(NOT (WEFT_IMAGES AND WEFT_VIPS_FOUND))
  message(STATUS "No libvips: the weft command will take .npy and raw files only")
  return()
endif()

# libvips brings about a hundred shared libraries, so it is loaded with the first image.
add_library(weft_images MODULE images/vips.c images/netpbm.c images/planar_tiff.c)
target_link_libraries(weft_images PRIVATE weft PkgConfig::WEFT_VIPS Threads::Threads)
set_target_properties(
  weft_images PROPERTIES PREFIX "" OUTPUT_NAME weft-images
                         LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH $ORIGIN/..)
target_compile_definitions(
  weft_command PRIVATE IMAGE_MODULE="$<TARGET_FILE_NAME:weft_images>"
                       INSTALLED_COMMAND_FOLDER="${CMAKE_INSTALL_FULL_BINDIR}"
                       INSTALLED_MODULE_FOLDER="${libraries}/weft")
add_dependencies(weft_command weft_images)
if(WEFT_INSTALL)
  install(TARGETS weft_images DESTINATION ${CMAKE_INSTALL_LIBDIR}/weft)
endif()
