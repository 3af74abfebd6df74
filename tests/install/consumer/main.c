/* Prints 70: the sum of 1, 2, 3 and 4, each times 7. */
#include <stdio.h>
#include <weft/weft.h>

#ifdef _GNU_SOURCE
#error "weft's own definitions have reached its user"
#endif

/* The library has a function of this name too, which must stay its own. */
int fail(const char *message)
{
    fprintf(stderr, "%s\n", message);
    return 1;
}

int main(void)
{
    const weft_device cpu = {WEFT_CPU, 0};
    uint8_t pixels[] = {1, 2, 3, 4};
    weft_view image;
    weft_stream *stream;
    weft_error error;
    if (weft_view_image(&image, pixels, sizeof pixels, cpu, WEFT_U8, 2, 2, 1, 0, &error) ||
        weft_stream_create(&stream, cpu, NULL, &error))
        return fail(error.message);
    weft_pipeline *pipeline = weft_pipeline_create(stream);
    weft_value scaled = weft_multiply(weft_from(pipeline, &image), weft_integer(7), NULL);
    weft_array *total;
    if (weft_finish(weft_sum(scaled, NULL), &total))
        return fail(weft_message(pipeline));
    printf("%d\n", (int)*(const uint64_t *)weft_array_view(total)->data);
    weft_array_destroy(total);
    weft_pipeline_destroy(pipeline);
    weft_stream_destroy(stream);
    return 0;
}
