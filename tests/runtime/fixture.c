#include "fixture.h"

#include <stdlib.h>
#include <string.h>

#include "support/random.h"
#include "support/require.h"

enum { MAX_KEPT = 1024 };

weft_stream *stream;
weft_pipeline *pipeline;
weft_error error;

static weft_array *arrays[MAX_KEPT];
static void *buffers[MAX_KEPT];
static int array_count, buffer_count;
static struct random generator;

void use_stream(weft_stream *replacement)
{
    weft_pipeline_destroy(pipeline);
    weft_stream_destroy(stream);
    stream = replacement;
    pipeline = replacement ? weft_pipeline_create(replacement) : nullptr;
}

int set_up(void **)
{
    weft_stream *fresh;
    require_ok(weft_stream_create(&fresh, test_device(), nullptr, &error), &error);
    use_stream(fresh);
    generator = (struct random){1};
    return 0;
}

int tear_down(void **)
{
    weft_pipeline_reset(pipeline);
    while (array_count)
        weft_array_destroy(arrays[--array_count]);
    while (buffer_count)
        free(buffers[--buffer_count]);
    int64_t lost = weft_stream_counters(stream).bytes_in_use;
    use_stream(nullptr);
    return lost != 0;
}

void check_refusal(weft_status status, weft_status expected, bool in_pipeline, const char *words,
                   const char *file, int line)
{
    const char *message = in_pipeline ? weft_message(pipeline) : error.message;
    if (status != expected || !strstr(message, words)) {
        print_error("expected status %d and '%s', got status %d\n", expected, words, status);
        test_fail_at(message, file, line);
    }
    if (in_pipeline)
        weft_pipeline_reset(pipeline);
}

weft_view host_signal(void *elements, weft_type type, int64_t length)
{
    int64_t size = (int64_t)weft_type_size(type);
    return (weft_view){elements, .type = type, .rank = 1, .shape = {length}, .strides = {size}};
}

weft_view host_image(void *pixels, weft_type type, int64_t width, int64_t height, int channels)
{
    weft_view view;
    size_t size = (size_t)(width * height * channels) * weft_type_size(type);
    assert_done(weft_view_image(&view, pixels, size, (weft_device){}, type, width, height, channels,
                                0, &error));
    return view;
}

weft_view layout_of(weft_view view)
{
    view.allocation = view.data = nullptr;
    view.allocation_size = 0;
    view.device = weft_stream_device(stream);
    return view;
}

weft_view slice(weft_view signal, int64_t start, int64_t length, int64_t step)
{
    signal.data = (char *)signal.data + start * signal.strides[0];
    signal.shape[0] = length;
    signal.strides[0] *= step;
    return signal;
}

weft_array *kept(weft_array *array)
{
    assert_true(array_count < MAX_KEPT);
    return arrays[array_count++] = array;
}

weft_view uploaded(weft_view host)
{
    weft_array *array;
    assert_done(weft_upload(&array, stream, &host, &error));
    return *weft_array_view(kept(array));
}

weft_view finished(weft_value value)
{
    weft_array *array;
    assert_recorded(weft_finish(value, &array));
    return *weft_array_view(kept(array));
}

static void *buffer(size_t size)
{
    assert_true(buffer_count < MAX_KEPT);
    return buffers[buffer_count++] = require_memory(size + 1);
}

void *noise(size_t size)
{
    void *bytes = buffer(size);
    random_bytes(&generator, bytes, size);
    return bytes;
}

weft_view garbage(size_t size)
{
    return uploaded(host_signal(noise(size), WEFT_U8, (int64_t)size));
}

void *fetched(weft_view view)
{
    weft_view host = layout_of(view);
    int64_t size = (int64_t)weft_view_element_size(&view);
    for (int axis = view.rank - 1; axis >= 0; axis--) {
        host.strides[axis] = size;
        size *= view.shape[axis];
    }
    host.device = (weft_device){};
    host.data = buffer((size_t)size);
    assert_done(weft_transfer(stream, &host, &view, &error));
    return host.data;
}

void assert_views_equal(weft_view actual, weft_view expected)
{
    assert_int_equal(actual.type, expected.type);
    assert_int_equal(actual.rank, expected.rank);
    assert_memory_equal(actual.shape, expected.shape, (size_t)actual.rank * sizeof(int64_t));
    size_t size = (size_t)weft_view_length(&actual) * weft_view_element_size(&actual);
    assert_true(memcmp(fetched(actual), fetched(expected), size) == 0);
}

weft_view ramp(int64_t length)
{
    int32_t *numbers = noise((size_t)length * sizeof *numbers);
    for (int i = 0; i < length; i++)
        numbers[i] = i;
    return uploaded(host_signal(numbers, WEFT_I32, length));
}

weft_view picture(int64_t width, int64_t height, int channels)
{
    void *pixels = noise((size_t)(width * height * channels));
    return uploaded(host_image(pixels, WEFT_U8, width, height, channels));
}

weft_value plus(weft_view view, int64_t number)
{
    return weft_add(weft_from(pipeline, &view), weft_integer(number), nullptr);
}

void assert_ramp(weft_view view, int first)
{
    const int32_t *numbers = fetched(view);
    for (int i = 0; i < view.shape[0]; i++)
        assert_int_equal(numbers[i], first + i);
}

void use_options(weft_stream_options options)
{
    weft_stream *made;
    assert_done(weft_stream_create(&made, test_device(), &options, &error));
    use_stream(made);
}
