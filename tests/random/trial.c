#include "random/trial.h"

#include <stdlib.h>

#include "support/require.h"

struct trial seeded_trial(uint64_t seed)
{
    static const enum sharing sharings[] = {APART, IN_PLACE, APART, IN_PLACE, OVERLAPPING};
    return (struct trial){.stream = test_stream(),
                          .seed = seed,
                          .placement = SCATTERED,
                          .sharing = sharings[seed % 5],
                          .nasty = true,
                          .fenced = test_target() != ON_GPU,
                          .samples = 4000};
}

struct seeds seeds_or(uint64_t first, uint64_t count)
{
    const char *text = getenv("WEFT_SEEDS");
    if (!text)
        return (struct seeds){first, count};
    char *end = nullptr;
    first = strtoull(text, &end, 10);
    if (*end != ':')
        give_up("WEFT_SEEDS is %s; expected FIRST:COUNT", text);
    return (struct seeds){first, strtoull(end + 1, nullptr, 10)};
}
