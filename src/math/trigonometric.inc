/* The circular functions of a REAL and their inverses; see math/elementary.h. */

#define RIGHT_ANGLE ((REAL)1.5707963267948966)

/* |x| = quarters * pi / 2 + rest. Only the low two bits of `quarters` count. */
struct OF(angle) {
    REAL rest;
    WORD quarters;
};

/* Whether near_angle lacks the digits of pi for x. */
MATH bool OF(is_far)(REAL x)
{
    return ABS(x) > (REAL)EITHER(0x1p16, 0x1p30) && ABS(x) < ENDLESS;
}

MATH struct OF(angle) OF(near_angle)(REAL x)
{
    REAL rounded = FMA(ABS(x), (REAL)0.6366197723675814, ROUNDER);
    REAL quarters = rounded - ROUNDER;
    REAL rest = FMA(quarters, -RIGHT_ANGLE, ABS(x));
    rest = FMA(quarters, (REAL)EITHER(4.371138828673793e-8, -6.123233995736766e-17), rest);
    rest = FMA(quarters, (REAL)EITHER(1.7151245100058819e-15, 1.4973849048591698e-33), rest);
    struct OF(angle) angle = {rest, BITS(rounded)};
    return angle;
}

MATH struct OF(angle) OF(angle_of)(REAL x)
{
    if (!OF(is_far)(x))
        return OF(near_angle)(x);
    struct far_angle far = far_angle_of(ABS(x));
    struct OF(angle) angle = {(REAL)far.rest, far.quarters};
    return angle;
}

/* The sine of the angle and that many more quarters of a turn. */
MATH REAL OF(turned_sine)(struct OF(angle) angle, WORD more)
{
    REAL square = angle.rest * angle.rest;
    REAL sine = FMA(OF(sin_series)(square) * square, angle.rest, angle.rest);
    REAL cosine = FMA(OF(cos_series)(square), square, 1);
    WORD quarters = angle.quarters + more;
    return FROM_BITS(BITS(quarters & 1 ? cosine : sine) ^ (quarters & 2) << EITHER(30, 62));
}

/* These three take the angle of x. */
MATH REAL OF(sin_at)(struct OF(angle) angle, REAL x)
{
    return FROM_BITS(BITS(OF(turned_sine)(angle, 0)) ^ (BITS(x) & SIGN_BIT));
}

MATH REAL OF(cos_at)(struct OF(angle) angle, REAL)
{
    return OF(turned_sine)(angle, 1);
}

MATH REAL OF(tan_at)(struct OF(angle) angle, REAL x)
{
    return OF(sin_at)(angle, x) / OF(cos_at)(angle, x);
}

MATH REAL OF(sin)(REAL x)
{
    return OF(sin_at)(OF(angle_of)(x), x);
}

MATH REAL OF(cos)(REAL x)
{
    return OF(cos_at)(OF(angle_of)(x), x);
}

MATH REAL OF(tan)(REAL x)
{
    return OF(tan_at)(OF(angle_of)(x), x);
}

/* The special cases are those of C's atan2. */
MATH REAL OF(arctan2)(REAL y, REAL x)
{
    bool steep = ABS(y) > ABS(x);
    REAL slope = (steep ? ABS(x) : ABS(y)) / (steep ? ABS(y) : ABS(x));
    slope = ABS(y) == ABS(x) ? (REAL)(y != 0) : slope;
    REAL square = slope * slope;
    REAL angle = FMA(OF(arctan_series)(square) * square, slope, slope);
    REAL from_upright = RIGHT_ANGLE - OF(signed_as)(angle, x);
    REAL from_level = OF(signed_as)(1, x) < 0 ? 2 * RIGHT_ANGLE - angle : angle;
    return OF(signed_as)(steep ? from_upright : from_level, y);
}

MATH REAL OF(arctan)(REAL x)
{
    return OF(arctan2)(x, 1);
}

MATH REAL OF(arcsin)(REAL x)
{
    return OF(arctan2)(x, OF(square_root)(FMA(-x, x, 1)));
}

MATH REAL OF(arccos)(REAL x)
{
    return OF(arctan2)(OF(square_root)(FMA(-x, x, 1)), x);
}

#undef RIGHT_ANGLE
