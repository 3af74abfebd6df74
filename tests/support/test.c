#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/require.h"

enum test_target test_target(void)
{
    const char *name = getenv("WEFT_TEST_DEVICE");
    if (!name || strcmp(name, "cpu") == 0)
        return ON_CPU;
    if (strcmp(name, "standin") == 0)
        return ON_STANDIN;
    if (strcmp(name, "gpu") == 0)
        return ON_GPU;
    give_up("WEFT_TEST_DEVICE is %s; expected cpu, standin or gpu", name);
}

weft_device test_device(void)
{
    if (test_target() == ON_CPU)
        return (weft_device){WEFT_CPU, 0};
    int count = 0;
    weft_error error;
    if (weft_gpu_count(&count, &error) != WEFT_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(test_target() == ON_GPU ? SKIP_STATUS : EXIT_FAILURE);
    }
    return (weft_device){WEFT_CUDA, 0};
}

weft_stream *test_stream(void)
{
    static weft_stream *stream;
    weft_error error;
    if (!stream)
        require_ok(weft_stream_create(&stream, test_device(), nullptr, &error), &error);
    return stream;
}

void test_fail_at(const char *message, const char *file, int line)
{
    print_error("%s\n", message);
    _fail(file, line);
}
