/* Which instruction set's loops run. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/sizes.h"
#include "cpu/loops/loops.h"

void fill_loops_plain(struct loops *loops);
void fill_loops_avx2(struct loops *loops);
void fill_loops_avx512(struct loops *loops);

static const struct {
    const char *name;
    void (*fill)(struct loops *loops);
} levels[] = {
    {"plain", fill_loops_plain},
#ifdef __x86_64__
    {"avx2", fill_loops_avx2},
    {"avx512", fill_loops_avx512},
#endif
};

static struct loops tables[COUNT_OF(levels)];
static int best, chosen;
static pthread_once_t once = PTHREAD_ONCE_INIT;

static int best_level(void)
{
#ifdef __x86_64__
    /* Every processor with AVX2 and FMA has F16C too. */
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return 0;
    if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512dq") ||
        !__builtin_cpu_supports("avx512vl"))
        return 1;
    return 2;
#else
    return 0;
#endif
}

static void fill_tables(void)
{
    const char *wanted = getenv("WEFT_CPU_ISA");
    chosen = best = best_level();
    for (int level = 0; level <= best; level++) {
        tables[level].name = levels[level].name;
        levels[level].fill(&tables[level]);
        if (wanted && strcmp(wanted, levels[level].name) == 0)
            chosen = level;
    }
}

const struct loops *loops_at_level(int level)
{
    pthread_once(&once, fill_tables);
    return level <= best ? &tables[level] : nullptr;
}

const struct loops *loops_in_use(void)
{
    pthread_once(&once, fill_tables);
    return &tables[chosen];
}
