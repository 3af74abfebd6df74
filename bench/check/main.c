/* Checks one program at full size before it is timed: fused against unfused in every element, and
 * each step against the reference in a sample of its elements. */
#include <stdlib.h>
#include <string.h>

#include "harness/check.h"
#include "support/require.h"
#include "weft/stream.h"

int main(int argc, char **argv)
{
    if (argc != 5)
        give_up("usage: bench_check DEVICE packed|region INPUTS TEXT");
    struct trial trial = {.placement = strcmp(argv[2], "region") == 0 ? REGION : PACKED,
                          .samples = 100000};
    weft_device device;
    weft_error error;
    require_ok(weft_device_named(argv[1], &device, &error), &error);
    require_ok(weft_stream_create(&trial.stream, device, nullptr, &error), &error);
    bool passed = check_text(argv[3], argv[4], &trial);
    weft_stream_destroy(trial.stream);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
