/* Gives each channel of an image a mean of 0 and a deviation of 1. The image's own mean and
 * deviation are the constants, and never leave the device. Usage: example_standardize [DEVICE] */
#include <stdio.h>
#include <weft/weft.h>

enum { WIDTH = 320, HEIGHT = 240, CHANNELS = 3 };

static uint8_t photo[HEIGHT][WIDTH][CHANNELS];
static float standard[HEIGHT][WIDTH][CHANNELS];

/* Each channel has a level and a contrast of its own. */
static void draw_stripes(void)
{
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            for (int channel = 0; channel < CHANNELS; channel++)
                photo[y][x][channel] = (uint8_t)(40 * channel + (x % 2) * 50 * (channel + 1));
}

/* Two kernels: one leaves six numbers on the device, and the next reads them. */
static weft_array *standardize(weft_stream *stream, const weft_view *image, weft_error *error)
{
    weft_pipeline *pipeline = weft_pipeline_create(stream);
    weft_value x = weft_from(pipeline, image);
    weft_reduce_options by_channel = {.per = WEFT_PER_CHANNEL, .type = WEFT_F32};
    weft_value moments = weft_mean_std(x, &by_channel);
    x = weft_normalize(x, weft_part(moments, "mean"), weft_part(moments, "std"),
                       &(weft_arithmetic_options){.type = WEFT_F32});

    weft_array *result;
    if (weft_finish(x, &result) != WEFT_OK)
        snprintf(error->message, sizeof error->message, "%s", weft_message(pipeline));
    weft_pipeline_destroy(pipeline);
    return result;
}

static bool convert_photo(weft_stream *stream, weft_error *error)
{
    const weft_device host = {WEFT_CPU};
    weft_view from, to;
    weft_array *uploaded;
    if (weft_view_image(&from, photo, sizeof photo, host, WEFT_U8, WIDTH, HEIGHT, CHANNELS, 0,
                        error) ||
        weft_view_image(&to, standard, sizeof standard, host, WEFT_F32, WIDTH, HEIGHT, CHANNELS, 0,
                        error) ||
        weft_upload(&uploaded, stream, &from, error))
        return false;
    weft_array *result = standardize(stream, weft_array_view(uploaded), error);
    bool done = result && weft_download(result, &to, error) == WEFT_OK;
    weft_array_destroy(result);
    weft_array_destroy(uploaded);
    return done;
}

int main(int count, char **arguments)
{
    weft_device device;
    weft_stream *stream = nullptr;
    weft_error error;
    draw_stripes();
    bool done = weft_device_named(count > 1 ? arguments[1] : "auto", &device, &error) == WEFT_OK &&
                weft_stream_create(&stream, device, nullptr, &error) == WEFT_OK &&
                convert_photo(stream, &error);
    weft_stream_destroy(stream);
    if (!done) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    /* Two levels in equal shares lie one deviation either side of their mean. */
    int right = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            for (int channel = 0; channel < CHANNELS; channel++)
                right += standard[y][x][channel] == (x % 2 ? 1.0F : -1.0F);
    printf("%d of %d values are right\n", right, HEIGHT * WIDTH * CHANNELS);
    return right == HEIGHT * WIDTH * CHANNELS ? 0 : 1;
}
