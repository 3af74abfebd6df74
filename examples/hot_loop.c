/* A plan prepared once and run on every frame. Usage: example_hot_loop [DEVICE] */
#include <stdio.h>
#include <string.h>
#include <weft/weft.h>

enum { WIDTH = 160, HEIGHT = 120, FRAMES = 8, PATCH_HEIGHT = 10 };
enum { FRAME, BACKGROUND, INPUT_COUNT };

static uint8_t pixels[HEIGHT][WIDTH];

struct detector {
    weft_stream *stream;
    weft_plan *plan;
    weft_array *images[INPUT_COUNT], *area, *scratch;
    weft_view host_image, inputs[INPUT_COUNT];
};

/* Counts the pixels that differ from the background, leaving out specks. */
static bool prepare(struct detector *detector, weft_error *error)
{
    weft_pipeline *pipeline = weft_pipeline_create(detector->stream);
    weft_value frame = weft_input(pipeline, "frame", &detector->inputs[FRAME]);
    weft_value background = weft_input(pipeline, "background", &detector->inputs[BACKGROUND]);
    weft_value changed = weft_greater(weft_absdiff(frame, background, nullptr), weft_number(40));
    changed = weft_dilate(weft_erode(changed, 3, nullptr), 3, nullptr);
    weft_output area = {.value = weft_count_nonzero(changed, nullptr), .name = "area"};
    if (weft_prepare(&area, 1, &detector->plan) != WEFT_OK)
        snprintf(error->message, sizeof error->message, "%s", weft_message(pipeline));
    weft_pipeline_destroy(pipeline);
    return detector->plan;
}

static bool set_up(struct detector *detector, weft_error *error)
{
    weft_stream *stream = detector->stream;
    if (weft_view_image(&detector->host_image, pixels, sizeof pixels, (weft_device){WEFT_CPU},
                        WEFT_U8, WIDTH, HEIGHT, 1, 0, error))
        return false;
    for (int i = 0; i < INPUT_COUNT; i++) {
        if (weft_upload(&detector->images[i], stream, &detector->host_image, error))
            return false;
        detector->inputs[i] = *weft_array_view(detector->images[i]);
    }
    if (!prepare(detector, error))
        return false;
    int64_t scratch_size = (int64_t)weft_plan_scratch_size(detector->plan);
    return !weft_array_create(&detector->scratch, stream, WEFT_U8, 1, &scratch_size, error) &&
           !weft_array_create(&detector->area, stream, WEFT_I64, 0, nullptr, error);
}

/* The run itself only queues work: it allocates nothing and compiles nothing. */
static bool measure(const struct detector *detector, int64_t *area, weft_error *error)
{
    weft_view host_area = {.data = area, .type = WEFT_I64};
    return !weft_transfer(detector->stream, &detector->inputs[FRAME], &detector->host_image,
                          error) &&
           !weft_plan_run(detector->plan, detector->stream, detector->inputs,
                          weft_array_view(detector->area), weft_array_view(detector->scratch)->data,
                          weft_plan_scratch_size(detector->plan), error) &&
           !weft_download(detector->area, &host_area, error);
}

static bool watch_a_patch_grow(const struct detector *detector, weft_error *error)
{
    pixels[100][100] = 255;
    for (int64_t width = 5; width < 5 + FRAMES; width++) {
        for (int y = 0; y < PATCH_HEIGHT; y++)
            memset(&pixels[20 + y][30], 255, (size_t)width);
        int64_t area;
        if (!measure(detector, &area, error))
            return false;
        printf("%lld pixels changed\n", (long long)area);
        if (area != width * PATCH_HEIGHT) {
            snprintf(error->message, sizeof error->message, "that is not the patch's area");
            return false;
        }
    }
    return true;
}

int main(int count, char **arguments)
{
    struct detector detector = {};
    weft_device device;
    weft_error error;
    bool done = !weft_device_named(count > 1 ? arguments[1] : "auto", &device, &error) &&
                !weft_stream_create(&detector.stream, device, nullptr, &error) &&
                set_up(&detector, &error) && watch_a_patch_grow(&detector, &error);
    if (!done)
        fprintf(stderr, "%s\n", error.message);
    for (int i = 0; i < INPUT_COUNT; i++)
        weft_array_destroy(detector.images[i]);
    weft_array_destroy(detector.area);
    weft_array_destroy(detector.scratch);
    weft_plan_destroy(detector.plan);
    weft_stream_destroy(detector.stream);
    return done ? 0 : 1;
}
