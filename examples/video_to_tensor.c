/* A 10-bit video frame to a network's input, in one kernel: P010 to normalised planes of f16.
 * Usage: example_video_to_tensor [DEVICE] */
#include <stdio.h>
#include <weft/weft.h>

enum { WIDTH = 320, HEIGHT = 180, BLACK = 64 << 6, WHITE = 940 << 6, NEUTRAL = 512 << 6 };
enum { LUMA, CHROMA, TENSOR, ARRAY_COUNT };

static const double means[3] = {0.485, 0.456, 0.406}, deviations[3] = {0.229, 0.224, 0.225};
static uint16_t luma[HEIGHT][WIDTH], chroma[HEIGHT / 2][WIDTH / 2][2];
static _Float16 tensor[3][HEIGHT][WIDTH];

static void draw_black_and_white_halves(void)
{
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            luma[y][x] = x < WIDTH / 2 ? BLACK : WHITE;
            chroma[y / 2][x / 2][x % 2] = NEUTRAL;
        }
    }
}

static weft_plan *prepare(weft_stream *stream, const weft_view *planes, weft_error *error)
{
    weft_pipeline *pipeline = weft_pipeline_create(stream);
    weft_frame frame = {WEFT_P010};
    frame.planes[LUMA] = weft_input(pipeline, "y", &planes[LUMA]);
    frame.planes[CHROMA] = weft_input(pipeline, "uv", &planes[CHROMA]);
    weft_value x =
        weft_from_yuv(&frame, WEFT_BT2020, WEFT_LIMITED, &(weft_video_options){.type = WEFT_F32});
    x = weft_subtract(x, weft_list(means, 3), nullptr);
    x = weft_divide(x, weft_list(deviations, 3), nullptr);
    weft_output output = {.value = weft_planar(weft_cast(x, WEFT_F16, nullptr)), .name = "tensor"};

    weft_plan *plan = nullptr;
    if (weft_prepare(&output, 1, &plan) != WEFT_OK)
        snprintf(error->message, sizeof error->message, "%s", weft_message(pipeline));
    weft_pipeline_destroy(pipeline);
    return plan;
}

/* A decoder would leave its planes on the device, each with its own pitch. */
static bool upload(weft_stream *stream, weft_array **arrays, weft_error *error)
{
    const weft_device host = {WEFT_CPU};
    weft_view y, uv;
    return !weft_view_image(&y, luma, sizeof luma, host, WEFT_U16, WIDTH, HEIGHT, 1, 0, error) &&
           !weft_view_image(&uv, chroma, sizeof chroma, host, WEFT_U16, WIDTH / 2, HEIGHT / 2, 2, 0,
                            error) &&
           !weft_upload(&arrays[LUMA], stream, &y, error) &&
           !weft_upload(&arrays[CHROMA], stream, &uv, error);
}

/* Gives the number of kernels that it took, or 0 after a failure. */
static int convert(weft_stream *stream, weft_array **arrays, weft_error *error)
{
    const weft_view planes[] = {*weft_array_view(arrays[LUMA]), *weft_array_view(arrays[CHROMA])};
    weft_plan *plan = prepare(stream, planes, error);
    if (!plan)
        return 0;
    weft_view on_host = weft_plan_output(plan, 0)->layout;
    on_host.data = tensor;
    on_host.device = (weft_device){WEFT_CPU};
    bool done =
        !weft_array_create(&arrays[TENSOR], stream, WEFT_F16, 3, on_host.shape, error) &&
        !weft_plan_run(plan, stream, planes, weft_array_view(arrays[TENSOR]), nullptr, 0, error) &&
        !weft_download(arrays[TENSOR], &on_host, error);
    int kernels = done ? weft_plan_kernel_count(plan) : 0;
    weft_plan_destroy(plan);
    return kernels;
}

static bool has_level(int x, double level)
{
    bool right = true;
    for (int channel = 0; channel < 3; channel++) {
        double found = tensor[channel][HEIGHT / 2][x] * deviations[channel] + means[channel];
        right = right && found > level - 0.001 && found < level + 0.001;
    }
    return right;
}

int main(int count, char **arguments)
{
    weft_device device;
    weft_stream *stream = nullptr;
    weft_array *arrays[ARRAY_COUNT] = {};
    weft_error error;
    draw_black_and_white_halves();
    bool ready = !weft_device_named(count > 1 ? arguments[1] : "auto", &device, &error) &&
                 !weft_stream_create(&stream, device, nullptr, &error) &&
                 upload(stream, arrays, &error);
    int kernels = ready ? convert(stream, arrays, &error) : 0;
    for (int i = 0; i < ARRAY_COUNT; i++)
        weft_array_destroy(arrays[i]);
    weft_stream_destroy(stream);
    if (!kernels) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("kernels: %d; red goes from %.3f to %.3f\n", kernels, (double)tensor[0][0][0],
           (double)tensor[0][0][WIDTH - 1]);
    return kernels == 1 && has_level(0, 0) && has_level(WIDTH - 1, 1) ? 0 : 1;
}
