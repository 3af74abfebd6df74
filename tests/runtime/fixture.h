/* A fresh stream and pipeline for each test, and arrays that last until it ends. */
#ifndef WEFT_TESTS_RUNTIME_FIXTURE_H
#define WEFT_TESTS_RUNTIME_FIXTURE_H

#include "support/test.h"

extern weft_stream *stream;
extern weft_pipeline *pipeline;
extern weft_error error;

int set_up(void **state);
/* Fails unless all the stream's memory has come back. */
int tear_down(void **state);
#define RUNTIME_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

/* These replace the stream and the pipeline. */
void use_stream(weft_stream *replacement);
void use_options(weft_stream_options options);

#define assert_done(status) assert_ok(status, error.message)
#define assert_recorded(status) assert_ok(status, weft_message(pipeline))
/* The message is read after the call, and must hold `words`. */
#define assert_refused(status, expected, words)                                                    \
    check_refusal(status, expected, false, words, __FILE__, __LINE__)
/* The same for the pipeline's message. Resets the pipeline. */
#define assert_unfinished(status, expected, words)                                                 \
    check_refusal(status, expected, true, words, __FILE__, __LINE__)
void check_refusal(weft_status status, weft_status expected, bool in_pipeline, const char *words,
                   const char *file, int line);

weft_view host_signal(void *elements, weft_type type, int64_t length);
weft_view host_image(void *pixels, weft_type type, int64_t width, int64_t height, int channels);
/* Without data, on the stream's device. */
weft_view layout_of(weft_view view);
/* `length` elements from `start`, `step` apart. */
weft_view slice(weft_view signal, int64_t start, int64_t length, int64_t step);

weft_array *kept(weft_array *array);
weft_view uploaded(weft_view host);
weft_view finished(weft_value value);
/* Device memory full of garbage. */
weft_view garbage(size_t size);
/* Random bytes, and a device view's elements packed on the host. Both last until the test ends. */
void *noise(size_t size);
void *fetched(weft_view view);
void assert_views_equal(weft_view actual, weft_view expected);

/* On the device: i32 counting from 0, and random u8 pixels. */
weft_view ramp(int64_t length);
weft_view picture(int64_t width, int64_t height, int channels);
void assert_ramp(weft_view view, int first);
weft_value plus(weft_view view, int64_t number);

#endif
