/* Fails each of the library's allocations in turn. The linker sends them here. */
#include <stdlib.h>
#include <string.h>

#include "fixture.h"

static long allowed = -1; /* before one fails; negative for no limit */

static bool may_allocate(void)
{
    if (allowed < 0)
        return true;
    return allowed-- > 0;
}

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_reallocarray(void *memory, size_t count, size_t size);
char *__real_strdup(const char *text);
int __real_posix_memalign(void **memory, size_t alignment, size_t size);

void *__wrap_malloc(size_t size)
{
    return may_allocate() ? __real_malloc(size) : nullptr;
}

void *__wrap_calloc(size_t count, size_t size)
{
    return may_allocate() ? __real_calloc(count, size) : nullptr;
}

void *__wrap_reallocarray(void *memory, size_t count, size_t size)
{
    return may_allocate() ? __real_reallocarray(memory, count, size) : nullptr;
}

char *__wrap_strdup(const char *text)
{
    return may_allocate() ? __real_strdup(text) : nullptr;
}

int __wrap_posix_memalign(void **memory, size_t alignment, size_t size)
{
    return may_allocate() ? __real_posix_memalign(memory, alignment, size) : 1;
}

/* Each width makes a plan of its own. */
static weft_status do_everything(int64_t width, int64_t *index)
{
    static uint8_t pixels[8][1000] = {[5][30] = 255};
    assert_true(width <= 1000);
    weft_view host = {pixels, .type = WEFT_U8, .rank = 2, .shape = {8, width},
                      .strides = {1000, 1}};
    weft_stream *own = nullptr;
    weft_array *image = nullptr, *peak = nullptr;
    weft_plan *plan = nullptr;
    char *text = nullptr;
    weft_status status = weft_stream_create(&own, test_device(), nullptr, &error);
    if (!status)
        status = weft_upload(&image, own, &host, &error);
    weft_pipeline *steps = status ? nullptr : weft_pipeline_create(own);
    weft_value x = weft_resize(weft_input(steps, "x", weft_array_view(image)), width, 1, nullptr);
    weft_output output = {weft_max_with_index(x, nullptr)};
    if (!status)
        status = weft_finish(output.value, &peak);
    if (!status)
        status = weft_prepare(&output, 1, &plan);
    if (!status)
        status = weft_explain(&output, 1, &(weft_explain_options){true, true}, &text);
    if (!status)
        status = weft_download(weft_array_part(peak, "index"),
                               &(weft_view){index, .type = WEFT_I64}, &error);
    free(text);
    weft_plan_destroy(plan);
    weft_array_destroy(peak);
    weft_array_destroy(image);
    weft_pipeline_destroy(steps);
    assert_int_equal(weft_stream_counters(own).bytes_in_use, 0);
    weft_stream_destroy(own);
    return status;
}

static void any_allocation_may_fail(void **)
{
    int refusals = 0;
    for (bool failed_one = true; failed_one;) {
        static long attempt;
        int64_t index = -1;
        allowed = attempt;
        weft_status status = do_everything(600 + attempt++, &index);
        failed_one = allowed < 0;
        allowed = -1;
        assert_int_equal(status, status && failed_one ? WEFT_NO_MEMORY : WEFT_OK);
        assert_int_equal(index, status ? -1 : 30);
        refusals += status != WEFT_OK;
    }
    assert_true(refusals > 10);
}

static void a_prepared_run_allocates_nothing(void **)
{
    weft_view input = ramp(5000), output = finished(weft_sum(plus(input, 0), nullptr));
    weft_plan *plan;
    assert_recorded(weft_prepare(
        &(weft_output){weft_sum(weft_input(pipeline, "x", &input), nullptr)}, 1, &plan));
    size_t size = weft_plan_scratch_size(plan);
    void *scratch = garbage(size).data;
    allowed = 1;
    weft_status status = weft_plan_run(plan, stream, &input, &output, scratch, size, &error);
    long left = allowed;
    allowed = -1;
    assert_done(status);
    assert_int_equal(left, 1);
    weft_plan_destroy(plan);
}

int main(void)
{
    test_device();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_allocation_may_fail),
        RUNTIME_TEST(a_prepared_run_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
