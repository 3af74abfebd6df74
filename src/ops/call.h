/* What every operation is written with: its arguments, its refusals and its result.
 *
 * After a refusal everything here gives harmless stand-ins, and the first message is kept. */
#ifndef WEFT_OPS_CALL_H
#define WEFT_OPS_CALL_H

#include <inttypes.h>

#include "base/sizes.h"
#include "graph/nodes.h"
#include "graph/print.h"
#include "graph/shape.h"
#include "graph/types.h"
#include "weft/options.h"
#include "weft/table.h"

struct weft_call {
    weft_pipeline *pipeline;
    const weft_operation *operation;
    const weft_argument *arguments;
};

/* Each family's operations, ending with NULL. */
extern const weft_operation *const arithmetic_family[];
extern const weft_operation *const algebraic_family[];
extern const weft_operation *const elementary_family[];
extern const weft_operation *const activation_family[];
extern const weft_operation *const logic_family[];
extern const weft_operation *const conversion_family[];
extern const weft_operation *const layout_family[];
extern const weft_operation *const alpha_family[];
extern const weft_operation *const color_family[];
extern const weft_operation *const lookup_family[];
extern const weft_operation *const video_family[];
extern const weft_operation *const filter_family[];
extern const weft_operation *const geometry_family[];
extern const weft_operation *const statistics_family[];
extern const weft_operation *const histogram_family[];
extern const weft_operation *const parallel_family[];

/* The names of the choices in weft/options.h. */
extern const char *const rounding_choices[];
extern const char *const border_choices[];
extern const char *const norm_choices[];

/* For lowerings. */

/* Fails the pipeline over one argument, and gives the handle for the lowering to return. */
[[gnu::format(printf, 3, 4)]] weft_value call_refuse(struct weft_call *call, int argument,
                                                     const char *format, ...);

static inline bool call_has(const struct weft_call *call, int argument)
{
    return call->arguments[argument].given;
}

/* An integer, flag, choice or type; 0 if it was not given. */
static inline int64_t call_integer(const struct weft_call *call, int argument)
{
    return call_has(call, argument) ? call->arguments[argument].integer : 0;
}

/* The same, refused outside [least, most]. */
int64_t call_integer_within(struct weft_call *call, int argument, int64_t least, int64_t most);

/* What an argument may be, beyond an array of bool or real numbers. */
enum accepts {
    ACCEPTS_REAL = 0,
    ACCEPTS_COMPLEX = 1,
    ACCEPTS_RECORDS = 2,
    ACCEPTS_COUNTED = 4,
    ACCEPTS_MIXED_SIZES = 8,
    ACCEPTS_ANY_TYPE = ACCEPTS_COMPLEX | ACCEPTS_RECORDS,
    ACCEPTS_ANY_EXTENT = ACCEPTS_COUNTED | ACCEPTS_MIXED_SIZES
};

/* Never NULL. */
const struct value *call_array(struct weft_call *call, int argument, unsigned accepts);
/* The same for a handle that was given for that argument in some other way. */
const struct value *call_resolve(struct weft_call *call, int argument, weft_value handle,
                                 unsigned accepts);

/* The set of distinct axes of `shape` that the argument lists; in `order` too, unless NULL. */
uint32_t call_axes(struct weft_call *call, int argument, const struct shape *shape, int *order);

/* An image's axes. A signal is one row, and has no y. */
struct plane {
    int y, x;
};

/* Refuses an argument that is neither an image nor a signal. */
struct plane call_plane(struct weft_call *call, int argument, const struct shape *shape);

static inline struct shape value_shape(const weft_pipeline *pipeline, const struct value *value)
{
    return node_shape(pipeline, value->leaves[0].node);
}

/* An array with the type and count of `like`, whose nodes are to be filled in; or NULL. */
struct value *value_like(weft_pipeline *pipeline, const struct value *like);
/* An array of bool or real numbers; or NULL. */
struct value *value_of_node(weft_pipeline *pipeline, weft_type type, node_id node, node_id count);
/* Separate arrays under their names; or NULL. It copies `parts`. */
struct value *value_of_parts(weft_pipeline *pipeline, const struct part *parts, int count);
/* Zeros with the type of `like`; or NULL. */
struct value *value_of_zeros(weft_pipeline *pipeline, const struct value *like,
                             const struct shape *shape);

static inline weft_value call_result(struct weft_call *call, const struct value *value)
{
    return pipeline_publish(call->pipeline, value);
}

/* For the C functions. */

#define OPTIONS_OR_DEFAULTS(options) ((options) ? *(options) : (typeof(*(options))){})

/* weft_apply, in the pipeline of the first argument that is a step's result. */
weft_value apply_operation(const weft_operation *operation, const weft_argument *arguments);

static inline weft_argument pass_value(weft_value value)
{
    return (weft_argument){.given = value.kind != WEFT_ABSENT, .value = value};
}

static inline weft_argument pass_integer(int64_t integer)
{
    return (weft_argument){.given = true, .integer = integer};
}

/* Zero leaves the default. */
static inline weft_argument pass_option(int64_t integer)
{
    return (weft_argument){.given = integer != 0, .integer = integer};
}

static inline weft_argument pass_integers(int count, const int64_t *integers)
{
    return (weft_argument){.given = true, .count = count, .integers = integers};
}

static inline weft_argument pass_axes(const weft_axis_list *list)
{
    return list && list->count ? pass_integers(list->count, list->axes) : (weft_argument){};
}

#endif
