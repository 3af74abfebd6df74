/* The type rules that the arithmetic operations share. */
#ifndef WEFT_OPS_ARITHMETIC_TASK_H
#define WEFT_OPS_ARITHMETIC_TASK_H

#include "ops/number.h"
#include "ops/operand.h"

/* These follow an operation's operands, in this order. */
enum { OPTION_TYPE, OPTION_SCALE, OPTION_ROUNDING, OPTION_WRAP, OPTION_KEEP_ALPHA };

// clang-format off
#define FORMAT_PARAMETERS \
    {"scale", WEFT_TAKES_INTEGER, "0"}, \
    {"rounding", WEFT_TAKES_CHOICE, "even", rounding_choices}, \
    {"wrap", WEFT_TAKES_FLAG, "false"}

#define ARITHMETIC_PARAMETERS \
    {"type", WEFT_TAKES_TYPE, "the first array's"}, \
    FORMAT_PARAMETERS, \
    {"keep_alpha", WEFT_TAKES_FLAG, "false"}
// clang-format on

struct task {
    struct operand operands[3];
    struct frame frame;
    weft_type type; /* of the result */
    struct format format;
    enum scalar_type real; /* the float type to compute in; NO_SCALAR where all are integers */
};

enum complex_rule { REFUSES_COMPLEX, KEEPS_COMPLEX, GIVES_MAGNITUDE };

/* False if the arguments were refused. */
bool task_begin(struct task *task, struct weft_call *call, int operand_count,
                enum complex_rule rule);

/* Reads the options that begin at argument `first`, for a result of that type. */
struct format call_format(struct weft_call *call, int first, weft_type type);

/* A leaf of an operand, as number_result takes it. */
node_id task_node(const struct task *task, int operand, int leaf);
struct complex_nodes task_complex(const struct task *task, int operand);

/* `imag` is ignored for a real result. */
weft_value task_result(const struct task *task, struct complex_nodes parts);

#endif
