/* Differences between neighbouring C structs, by an operator of our own, in place.
 * Usage: example_records [DEVICE] */
#include <stdio.h>
#include <weft/weft.h>

enum { COUNT = 1000 };

struct reading {
    int64_t time;
    float level;
};

static const weft_field fields[] = {
    {"time", offsetof(struct reading, time), WEFT_I64},
    {"level", offsetof(struct reading, level), WEFT_F32},
};
static const weft_record reading_record = {sizeof(struct reading), 2, fields};

static struct reading readings[COUNT];

/* Called once, while recording. What it builds runs on either device. */
static weft_value interval_and_peak(weft_value now, weft_value before, void *)
{
    weft_value parts[] = {
        weft_subtract(weft_part(now, "time"), weft_part(before, "time"), nullptr),
        weft_maximum(weft_part(now, "level"), weft_part(before, "level"), nullptr),
    };
    return weft_zip(&reading_record, parts);
}

static bool difference_in_place(weft_stream *stream, const weft_view *view, weft_error *error)
{
    weft_pipeline *pipeline = weft_pipeline_create(stream);
    weft_adjacent_options options = {.difference = {interval_and_peak}};
    weft_value intervals = weft_adjacent_difference(weft_from(pipeline, view), &options);
    bool done = weft_finish_into(intervals, view) == WEFT_OK;
    if (!done)
        snprintf(error->message, sizeof error->message, "%s", weft_message(pipeline));
    weft_pipeline_destroy(pipeline);
    return done;
}

static bool convert_readings(weft_stream *stream, weft_error *error)
{
    weft_view host;
    weft_array *array = nullptr;
    bool done = !weft_view_records(&host, readings, sizeof readings, (weft_device){WEFT_CPU},
                                   &reading_record, COUNT, error) &&
                !weft_upload(&array, stream, &host, error) &&
                difference_in_place(stream, weft_array_view(array), error) &&
                !weft_download(array, &host, error);
    weft_array_destroy(array);
    return done;
}

int main(int count, char **arguments)
{
    for (int64_t i = 0; i < COUNT; i++)
        readings[i] = (struct reading){.time = i * i, .level = (float)(COUNT - i)};

    weft_device device;
    weft_stream *stream = nullptr;
    weft_error error;
    bool done = !weft_device_named(count > 1 ? arguments[1] : "auto", &device, &error) &&
                !weft_stream_create(&stream, device, nullptr, &error) &&
                convert_readings(stream, &error);
    weft_stream_destroy(stream);
    if (!done) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    int right = 0;
    for (int i = 1; i < COUNT; i++)
        right += readings[i].time == 2 * i - 1 && readings[i].level == (float)(COUNT - i + 1);
    printf("%d of %d intervals are right\n", right, COUNT - 1);
    return right == COUNT - 1 ? 0 : 1;
}
