/* The type rules that the arithmetic operations share. */
#ifndef WEFT_OPS_ARITHMETIC_TASK_H
#define WEFT_OPS_ARITHMETIC_TASK_H

#include "ops/number.h"
#include "ops/operand.h"
#include "weft/arithmetic.h"

/* These follow an operation's operands, in this order. */
enum { OPTION_TYPE, OPTION_SCALE, OPTION_ROUNDING, OPTION_WRAP, OPTION_KEEP_ALPHA };

// clang-format off
#define ROUNDING_PARAMETER {"rounding", WEFT_TAKES_CHOICE, "even", rounding_choices}
#define KEEP_ALPHA_PARAMETER {"keep_alpha", WEFT_TAKES_FLAG, "false"}

#define FORMAT_PARAMETERS \
    {"scale", WEFT_TAKES_INTEGER, "0"}, \
    ROUNDING_PARAMETER, \
    {"wrap", WEFT_TAKES_FLAG, "false"}

#define ARITHMETIC_PARAMETERS \
    {"type", WEFT_TAKES_TYPE, "the first array's"}, \
    FORMAT_PARAMETERS, \
    KEEP_ALPHA_PARAMETER
// clang-format on

struct task {
    struct operand operands[4]; /* a mask comes last */
    struct frame frame;
    weft_type type; /* of the result */
    struct format format;
    enum scalar_type real; /* the float type to compute in; NO_SCALAR where all are integers */
};

enum complex_rule { REFUSES_COMPLEX, KEEPS_COMPLEX, GIVES_MAGNITUDE };

/* False if the arguments were refused. */
bool task_begin(struct task *task, struct weft_call *call, int operand_count,
                enum complex_rule rule);

/* An operation without ARITHMETIC_PARAMETERS, whose result has the first array's type. */
struct plain_form {
    int operand_count;
    enum complex_rule rule;
    int mask, keep_alpha; /* arguments; `mask` is 0 where there is none */
};

bool task_begin_plain(struct task *task, struct weft_call *call, struct plain_form form);

/* Refuses all but the default for a result of floats. */
weft_rounding call_rounding(struct weft_call *call, int argument, weft_type type);

/* Reads the options that begin at argument `first`, for a result of that type. */
struct format call_format(struct weft_call *call, int first, weft_type type);

/* A leaf of an operand, as number_result takes it. */
node_id task_node(const struct task *task, int operand, int leaf);
struct complex_nodes task_complex(const struct task *task, int operand);

/* `imag` is ignored for a real result. */
weft_value task_result(const struct task *task, struct complex_nodes parts);

/* For the C function of an operation with up to three operands and ARITHMETIC_PARAMETERS. */
weft_value apply_arithmetic(const weft_operation *operation, int count, const weft_value *operands,
                            const weft_arithmetic_options *options);
/* The same where keep_alpha alone follows the operands. */
weft_value apply_to_elements(const weft_operation *operation, int count, const weft_value *operands,
                             const weft_element_options *options);

#endif
