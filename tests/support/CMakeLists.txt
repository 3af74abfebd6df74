# Names no library, so that a test may link it beside weft or weft_internal.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(weft_test_support STATIC ${sources})
target_include_directories(weft_test_support PUBLIC .. ${PROJECT_SOURCE_DIR}/include
                                                    ${CMOCKA_INCLUDE_DIR})
target_compile_definitions(weft_test_support PUBLIC SKIP_STATUS=${WEFT_SKIP_STATUS})
target_link_libraries(weft_test_support PUBLIC ${CMOCKA_LIBRARY} m)
