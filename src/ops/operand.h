/* Operands that may be arrays or constants, and how they broadcast to one shape. */
#ifndef WEFT_OPS_OPERAND_H
#define WEFT_OPS_OPERAND_H

#include "ops/call.h"

struct operand {
    int argument;
    const struct value *array; /* NULL for numbers on the host */
    weft_value numbers;
    struct shape shape;
    bool is_mask;
    /* Set by a frame. */
    bool is_constant;        /* one value, or one a channel, wherever it lives */
    int from[WEFT_MAX_RANK]; /* the frame's axis for each of its own */
};

/* The shape in which an element-wise operation works. */
struct frame {
    struct weft_call *call;
    struct shape shape;
    node_id count;
    const struct operand *lead; /* the array that gives the type; NULL if only a mask is one */
    bool keep_alpha;
};

struct operand call_operand(struct weft_call *call, int argument, unsigned accepts);
/* The same with a number in place of an argument that was not given. */
struct operand call_operand_or(struct weft_call *call, int argument, weft_value fallback,
                               unsigned accepts);
struct operand call_mask(struct weft_call *call, int argument, unsigned accepts);
/* The same for a handle that was given for that argument in some other way. */
struct operand operand_of(struct weft_call *call, int argument, weft_value handle,
                          unsigned accepts);

/* Broadcasts the operands together. `alpha_argument` is a flag to keep alpha, or -1. */
struct frame frame_around(struct weft_call *call, struct operand *operands, int count,
                          int alpha_argument);

/* A frame that the operand must fit as it is. */
struct frame frame_fitting(struct weft_call *call, const struct shape *shape, node_id count,
                           struct operand *operand);

/* Element `at` of a list on the host, or a single number: exactly, and converted. */
long double host_number(weft_value numbers, int64_t at);
union scalar host_scalar(weft_value numbers, int64_t at, enum scalar_type type);

/* An array's own type. Host numbers take the first of these that holds them all: `preferred` if it
 * is an integer type, i16, i32, i64, u64, f64. So new numbers rarely mean new code. */
enum scalar_type operand_type(const struct operand *operand, enum scalar_type preferred);

static inline bool operand_is_float(const struct operand *operand)
{
    return scalar_is_float(operand_type(operand, SCALAR_i64));
}

static inline bool operand_is_complex(const struct operand *operand)
{
    return operand->array && type_is_complex(operand->array->type);
}

/* The type that loses nothing of the operand, except that beside floats a constant is rounded as it
 * is in arithmetic. The frame has a lead. */
enum scalar_type frame_own_type(const struct frame *frame, const struct operand *operand);

/* One leaf in the frame's shape, converted. Leaves beyond the operand's own are 0. */
node_id frame_node(const struct frame *frame, const struct operand *operand, int leaf,
                   enum scalar_type type);

/* A u8 that is not 0 where the mask selects. */
node_id frame_mask(const struct frame *frame, const struct operand *mask);

/* The same for the mask at that argument, if given, and for the frame's count, if it has one;
 * NO_NODE where there is neither. */
node_id frame_selection(const struct frame *frame, int mask_argument);

/* The operand in the frame's shape, cast to that element. A number fills every field of a record.
 * NULL once the pipeline has failed. */
struct value *frame_cast(const struct frame *frame, const struct operand *operand, weft_type type,
                         const weft_record *record);

/* Publishes the result, with the lead's last channel in place of its own if alpha is kept. */
weft_value frame_result(const struct frame *frame, struct value *result);

#endif
