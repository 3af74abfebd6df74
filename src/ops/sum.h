/* The types of sums and prefix sums. */
#ifndef WEFT_OPS_SUM_H
#define WEFT_OPS_SUM_H

#include "ops/call.h"
#include "ops/number.h"

/* What NODE_REDUCE and NODE_SCAN add such elements in. */
static inline enum scalar_type accumulator_type(weft_type type)
{
    if (type_is_float(type))
        return SCALAR_f64;
    return type == WEFT_BOOL || scalar_is_signed(type_scalar(type)) ? SCALAR_i64 : SCALAR_u64;
}

/* The type that the argument names, which must be complex just if `fallback` is; else `fallback`.
 */
static inline weft_type call_result_type(struct weft_call *call, int argument, weft_type fallback)
{
    weft_type type = call_has(call, argument) ? (weft_type)call_integer(call, argument) : fallback;
    if (type_is_complex(type) == type_is_complex(fallback) &&
        (type != WEFT_BOOL || fallback == WEFT_BOOL))
        return type;
    call_refuse(call, argument, "expected a type of %s number, got %s",
                type_is_complex(fallback) ? "complex" : "real", weft_type_name(type));
    return fallback;
}

static inline weft_type call_sum_type(struct weft_call *call, int argument, weft_type elements)
{
    weft_type real =
        scalar_public_type(type_is_float(elements) ? working_float(type_scalar(elements))
                                                   : accumulator_type(elements));
    return call_result_type(call, argument, type_is_complex(elements) ? type_complex(real) : real);
}

/* A narrowed sum of integers wraps. */
static inline node_id sum_as(weft_pipeline *pipeline, node_id sum, weft_type type)
{
    bool integers = !scalar_is_float(node_type(pipeline, sum)) && !type_is_float(type);
    return number_formatted(pipeline, sum,
                            (struct format){.type = type_real(type), .wrap = integers});
}

#endif
