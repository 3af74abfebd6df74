/* What only a C caller of weft/text.h can see. The language is tested through the command. */
#include <stdlib.h>
#include <string.h>

#include "support/test.h"

static const char PROGRAM[] = "x = u8[[1, 2], [3, 0x4]] # c\r\nout b = x\n | box(3, border=wrap)\n"
                              "out a = minmax(f32[-1.5e+0, -inf]).max | add([.5]); out x";

static weft_status record(const char *text, size_t size, const weft_named_value *inputs, int count,
                          weft_error *error)
{
    weft_pipeline *pipeline = weft_pipeline_create(nullptr);
    weft_text_outputs *outputs;
    weft_status status = weft_text_record(pipeline, text, size, inputs, count, &outputs, error);
    assert_true((status == WEFT_OK) == (outputs != nullptr));
    weft_text_outputs_destroy(outputs);
    weft_pipeline_destroy(pipeline);
    return status;
}

static void outputs_keep_their_order_and_outlive_the_text(void **)
{
    weft_pipeline *pipeline = weft_pipeline_create(nullptr);
    char *text = strdup(PROGRAM);
    weft_text_outputs *outputs;
    weft_error error;
    assert_ok(weft_text_record(pipeline, text, sizeof PROGRAM - 1, nullptr, 0, &outputs, &error),
              error.message);
    free(text);
    assert_int_equal(outputs->count, 3);
    assert_string_equal(outputs->items[0].name, "b");
    assert_string_equal(outputs->items[1].name, "a");
    assert_string_equal(outputs->items[2].name, "x");
    weft_text_outputs_destroy(outputs);
    weft_pipeline_destroy(pipeline);
}

/* The copy has no terminator, so the sanitizers see any read beyond it. */
static void check_recorded_or_refused(size_t size, size_t changed, char byte)
{
    char *text = memcpy(malloc(size), PROGRAM, size);
    text[changed] = byte;
    weft_error error;
    weft_status status = record(text, size, nullptr, 0, &error);
    free(text);
    if (status != WEFT_OK) {
        assert_true(status == WEFT_INVALID || status == WEFT_OVER_LIMIT);
        assert_memory_equal(error.message, "line ", 5);
        assert_int_equal(error.message[strlen(error.message) - 1], '^');
    }
}

static void damaged_programs_are_refused_with_a_place(void **)
{
    for (size_t at = 0; at < sizeof PROGRAM - 1; at++) {
        check_recorded_or_refused(at + 1, at, PROGRAM[at]);
        for (int byte = 0; byte < 256; byte++)
            check_recorded_or_refused(sizeof PROGRAM - 1, at, (char)byte);
    }
}

static void inputs_are_checked(void **)
{
    weft_named_value named[] = {{"a", weft_integer(1)}, {"a", weft_integer(2)}};
    weft_named_value unnamed[] = {{nullptr, weft_integer(1)}, {nullptr, weft_integer(2)}};
    weft_named_value absent = {"a"};
    assert_int_equal(record("a", 1, named, 1, nullptr), WEFT_OK);
    assert_int_equal(record("a", 1, named, 2, nullptr), WEFT_INVALID);
    assert_int_equal(record("1", 1, unnamed, 2, nullptr), WEFT_INVALID);
    assert_int_equal(record("a", 1, &absent, 1, nullptr), WEFT_INVALID);
    assert_int_equal(record("1", 1, nullptr, 1, nullptr), WEFT_INVALID);
    assert_int_equal(record(nullptr, 0, nullptr, 0, nullptr), WEFT_INVALID);
}

static void a_missing_pipeline_is_out_of_memory(void **)
{
    weft_text_outputs *outputs;
    assert_int_equal(weft_text_record(nullptr, "1", 1, nullptr, 0, &outputs, nullptr),
                     WEFT_NO_MEMORY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outputs_keep_their_order_and_outlive_the_text),
        cmocka_unit_test(damaged_programs_are_refused_with_a_place),
        cmocka_unit_test(inputs_are_checked),
        cmocka_unit_test(a_missing_pipeline_is_out_of_memory),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
