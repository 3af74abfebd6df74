file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(weft_harness STATIC ${sources})
target_link_libraries(weft_harness PUBLIC weft_reference)
