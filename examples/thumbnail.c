/* Four steps on an image, fused into one pass. Usage: example_thumbnail [DEVICE] */
#include <stdio.h>
#include <weft/weft.h>

enum { WIDTH = 320, HEIGHT = 240, SMALL_WIDTH = 80, SMALL_HEIGHT = 60, DARK = 20, BRIGHT = 200 };

static uint8_t photo[HEIGHT][WIDTH][3], thumbnail[SMALL_HEIGHT][SMALL_WIDTH];

static void draw_dark_and_bright_halves(void)
{
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            for (int channel = 0; channel < 3; channel++)
                photo[y][x][channel] = x < WIDTH / 2 ? DARK : BRIGHT;
}

static weft_array *shrink(weft_stream *stream, const weft_view *image, weft_error *error)
{
    weft_pipeline *pipeline = weft_pipeline_create(stream);
    weft_value x = weft_from(pipeline, image);
    x = weft_resize(x, SMALL_WIDTH, SMALL_HEIGHT, &(weft_resize_options){.filter = WEFT_LANCZOS});
    x = weft_gray(x, nullptr);
    x = weft_threshold(x, WEFT_LESS, weft_number(128), nullptr);
    x = weft_sharpen(x, nullptr);

    /* The first error sticks, so this one check covers every step. */
    weft_array *result;
    if (weft_finish(x, &result) != WEFT_OK)
        snprintf(error->message, sizeof error->message, "%s", weft_message(pipeline));
    weft_pipeline_destroy(pipeline);
    return result;
}

static bool make_thumbnail(weft_stream *stream, weft_error *error)
{
    const weft_device host = {WEFT_CPU};
    weft_view from, to;
    weft_array *uploaded;
    if (weft_view_image(&from, photo, sizeof photo, host, WEFT_U8, WIDTH, HEIGHT, 3, 0, error) ||
        weft_view_image(&to, thumbnail, sizeof thumbnail, host, WEFT_U8, SMALL_WIDTH, SMALL_HEIGHT,
                        1, 0, error) ||
        weft_upload(&uploaded, stream, &from, error))
        return false;
    weft_array *small = shrink(stream, weft_array_view(uploaded), error);
    bool done = small && weft_download(small, &to, error) == WEFT_OK;
    weft_array_destroy(small);
    weft_array_destroy(uploaded);
    return done;
}

int main(int count, char **arguments)
{
    weft_device device;
    weft_stream *stream = nullptr;
    weft_error error;
    draw_dark_and_bright_halves();
    bool done = weft_device_named(count > 1 ? arguments[1] : "auto", &device, &error) == WEFT_OK &&
                weft_stream_create(&stream, device, nullptr, &error) == WEFT_OK &&
                make_thumbnail(stream, &error);
    weft_stream_destroy(stream);
    if (!done) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    /* The threshold raises the dark half to 128, and leaves the bright one. */
    int left = thumbnail[SMALL_HEIGHT / 2][0], right = thumbnail[SMALL_HEIGHT / 2][SMALL_WIDTH - 1];
    printf("left edge %d, right edge %d\n", left, right);
    return left == 128 && right == BRIGHT ? 0 : 1;
}
