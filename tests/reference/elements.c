#include "reference/elements.h"

struct elements elements_of(const struct call *call, int count)
{
    struct elements elements = {.layout = joint_layout(call->operands, count)};
    for (int i = count - 1; i >= 0; i--) {
        elements.views[i] = spread(&call->operands[i], &elements.layout);
        if (!is_constant_for(&call->operands[i], &elements.layout))
            elements.lead = i;
    }
    return elements;
}

static bool has_floats(const struct operand *operand)
{
    bool found = !operand->is_text && is_float(operand->view.type);
    for (int64_t i = 0; operand->is_text && i < length_of(&operand->view); i++)
        found |= number_in(operand, i) != rintl(number_in(operand, i));
    return found;
}

weft_type working_type(const struct call *call, int count, const weft_view *layout,
                       weft_type result)
{
    bool floats = is_float(result);
    bool narrow = floats && fits_f32(result);
    for (const struct operand *operand = call->operands; operand < call->operands + count;
         operand++) {
        floats |= has_floats(operand);
        narrow &= is_constant_for(operand, layout) || fits_f32(operand->view.type);
    }
    if (!floats)
        return WEFT_NO_TYPE;
    return narrow ? WEFT_F32 : WEFT_F64;
}

real white_level(weft_type type)
{
    return is_float(type) ? 1 : highest(type);
}

weft_type float_holding(weft_type a, weft_type b)
{
    return fits_f32(a) && fits_f32(b) ? WEFT_F32 : WEFT_F64;
}

/* f64 has so many more digits than f32 that rounding twice does no harm. */
real in_float(weft_type work, real a, char sign, real b)
{
    double x = (double)nearest(work, a);
    double y = (double)nearest(work, b);
    if (sign == '+' || sign == '-')
        return nearest(work, sign == '+' ? x + y : x - y);
    return nearest(work, sign == '*' ? x * y : x / y);
}

weft_rounding rounding_option(const struct call *call)
{
    if (option_is(call, "rounding", "away"))
        return WEFT_TIES_AWAY;
    return option_is(call, "rounding", "zero") ? WEFT_TOWARD_ZERO : WEFT_TIES_TO_EVEN;
}

struct narrowing narrowing_of(const struct call *call, weft_type type)
{
    return (struct narrowing){type_option(call, type), (int)number_in(option(call, "scale"), 0),
                              rounding_option(call), option_is(call, "wrap", "true")};
}

/* Bit patterns rise with magnitude, so the neighbours of a float are the next patterns. */
static real neighbour(weft_type type, real value, int step)
{
    union {
        uint64_t pattern;
        uint16_t half;
        float single;
        double full;
    } element = {};
    store_number(type, &element, 0, value);
    element.pattern += (uint64_t)step;
    return load_number(type, &element, 0);
}

real rounded_float(weft_type type, real value, weft_rounding rounding)
{
    real near = nearest(type, value);
    if (!isfinite(value) || near == value || rounding == WEFT_TIES_TO_EVEN)
        return near;
    if (fabsl(near) > fabsl(value))
        return rounding == WEFT_TOWARD_ZERO ? neighbour(type, near, -1) : near;
    real beyond = neighbour(type, near, 1);
    return rounding == WEFT_TIES_AWAY && beyond - value == value - near ? beyond : near;
}
