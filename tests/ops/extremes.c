#include "extremes.h"

big least_of(struct integer_type type)
{
    return type.is_signed ? -((big)1 << (type.bits - 1)) : 0;
}

big most_of(struct integer_type type)
{
    return ((big)1 << (type.bits - type.is_signed)) - 1;
}

big saturated(big x, struct integer_type type)
{
    return x < least_of(type) ? least_of(type) : x > most_of(type) ? most_of(type) : x;
}

big wrapped(big x, struct integer_type type)
{
    big low = x & (((big)1 << type.bits) - 1);
    return low > most_of(type) ? low - ((big)1 << type.bits) : low;
}

big extreme_of(struct integer_type type, int index)
{
    big most = most_of(type);
    big root = (big)1 << (type.bits / 2);
    const big values[EXTREME_COUNT] = {
        0,        1,        2,        3,        5,         6,
        7,        12,       -1,       -2,       -3,        -6,
        most,     most - 1, most + 1, most + 2, most / 2,  most / 2 + 1,
        most / 3, root,     root + 1, -root,    type.bits, root / 2 * (root / 2 + 1)};
    return wrapped(values[index], type);
}
