/* Seeded random numbers that are the same on every machine. Any state is a valid seed. */
#ifndef WEFT_TESTS_SUPPORT_RANDOM_H
#define WEFT_TESTS_SUPPORT_RANDOM_H

#include <stddef.h>
#include <stdint.h>

struct random {
    uint64_t state;
};

uint64_t random_bits(struct random *random);
/* Both ends are included. */
int64_t random_between(struct random *random, int64_t low, int64_t high);
bool random_chance(struct random *random, int percent);
/* In [0, 1). */
double random_fraction(struct random *random);
void random_bytes(struct random *random, void *bytes, size_t size);

#endif
