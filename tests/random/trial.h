#ifndef WEFT_TESTS_RANDOM_TRIAL_H
#define WEFT_TESTS_RANDOM_TRIAL_H

#include "harness/check.h"
#include "support/test.h"

/* Sanitizers make the reference much slower, so a build with them tries fewer seeds. */
#ifdef __SANITIZE_ADDRESS__
enum { CPU_EFFORT = 3 };
#else
enum { CPU_EFFORT = 10 };
#endif

/* Hard data on hard views, on the device under test. */
struct trial seeded_trial(uint64_t seed);

struct seeds {
    uint64_t first, count;
};

/* Those that WEFT_SEEDS=FIRST:COUNT names, or else these. */
struct seeds seeds_or(uint64_t first, uint64_t count);

#endif
