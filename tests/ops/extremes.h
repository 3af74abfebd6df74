/* The integer types, and the values at which their arithmetic goes wrong. */
#ifndef WEFT_TESTS_OPS_EXTREMES_H
#define WEFT_TESTS_OPS_EXTREMES_H

enum { EXTREME_COUNT = 24 };

typedef __int128_t big;

struct integer_type {
    int bits;
    bool is_signed;
};

big least_of(struct integer_type type);
big most_of(struct integer_type type);
big saturated(big x, struct integer_type type);
big wrapped(big x, struct integer_type type);
big extreme_of(struct integer_type type, int index);

#endif
