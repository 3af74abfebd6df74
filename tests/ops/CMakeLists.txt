weft_add_test(math INTERNAL SOURCES test_math.c extremes.c)
weft_add_test(elementary INTERNAL SOURCES test_elementary.c)
weft_add_test(views SOURCES test_views.c)
weft_add_test(recording INTERNAL SOURCES test_recording.c)
weft_add_test(integers SOURCES test_integers.c extremes.c)
weft_add_test(elements INTERNAL SOURCES test_elements.c)
weft_add_test(color SOURCES test_color.c)
weft_add_test(meaning SOURCES test_meaning.c)
weft_register_test(meaning.gpu gpu test_meaning)

# The forms that a GPU uses for narrow integers.
weft_add_test(math_in_registers INTERNAL SOURCES test_math.c extremes.c)
target_compile_definitions(test_math_in_registers PRIVATE REGISTER_BYTES=4)
