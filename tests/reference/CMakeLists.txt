file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(weft_reference STATIC ${sources})
target_link_libraries(weft_reference PUBLIC weft_test_support)
