/* Products that are added to something, or scaled, before they are rounded. */
#include "ops/arithmetic/integers.h"
#include "ops/arithmetic/operations.h"
#include "ops/arithmetic/task.h"

/* Which of a task's operands make a * b + c. */
struct terms {
    int a, b, c;
};

/* Where at most one factor is complex: the other scales both its parts. */
static node_id part_multiply_add(const struct task *task, struct terms terms, int leaf)
{
    weft_pipeline *pipeline = task->frame.call->pipeline;
    bool second_is_complex = operand_is_complex(&task->operands[terms.b]);
    node_id a = task_node(task, terms.a, second_is_complex ? 0 : leaf);
    node_id b = task_node(task, terms.b, second_is_complex ? leaf : 0);
    node_id c = task_node(task, terms.c, leaf);
    if (task->real == NO_SCALAR)
        return integer_multiply_add(pipeline, a, b, c, task->format);
    return number_formatted(pipeline, node_map(pipeline, PRIMITIVE_multiply_add, a, b, c),
                            task->format);
}

static struct complex_nodes complex_multiply_add(const struct task *task, struct terms terms)
{
    weft_pipeline *pipeline = task->frame.call->pipeline;
    struct format whole = {.type =
                               task->real == NO_SCALAR ? WEFT_I64 : scalar_public_type(task->real)};
    struct complex_nodes a = task_complex(task, terms.a);
    struct complex_nodes z = complex_product(pipeline, a, task_complex(task, terms.b), whole);
    struct complex_nodes c = task_complex(task, terms.c);
    z.real = number_result(pipeline, EXACT_ADD, z.real, c.real, task->format);
    z.imag = number_result(pipeline, EXACT_ADD, z.imag, c.imag, task->format);
    return z;
}

static struct complex_nodes multiplied_and_added(const struct task *task, struct terms terms)
{
    if (operand_is_complex(&task->operands[terms.a]) &&
        operand_is_complex(&task->operands[terms.b]))
        return complex_multiply_add(task, terms);
    node_id real = part_multiply_add(task, terms, 0);
    return (struct complex_nodes){
        real, type_is_complex(task->type) ? part_multiply_add(task, terms, 1) : NO_NODE};
}

static weft_value lower_multiply_add(struct weft_call *call)
{
    struct task task;
    if (!task_begin(&task, call, 3, KEEPS_COMPLEX))
        return call_result(call, nullptr);
    return task_result(&task, multiplied_and_added(&task, (struct terms){0, 1, 2}));
}

/* The first operand is the total. The mask and keep_alpha follow the last. */
static bool accumulation_begin(struct task *task, struct weft_call *call, int count)
{
    call_array(call, 0, ACCEPTS_COMPLEX | ACCEPTS_ANY_EXTENT);
    return task_begin_plain(task, call,
                            (struct plain_form){count, KEEPS_COMPLEX, count, count + 1});
}

static weft_value accumulation_result(const struct task *task, int count,
                                      struct complex_nodes updated)
{
    const struct frame *frame = &task->frame;
    if (!call_has(frame->call, count))
        return task_result(task, updated);
    node_id mask = frame_mask(frame, &task->operands[count]);
    node_id *parts[] = {&updated.real, &updated.imag};
    for (int leaf = 0; leaf < 1 + type_is_complex(task->type); leaf++)
        *parts[leaf] =
            node_select(frame->call->pipeline, mask, *parts[leaf],
                        frame_node(frame, &task->operands[0], leaf, type_scalar(task->type)));
    return task_result(task, updated);
}

/* The factors are the second operand and the last. */
static weft_value lower_accumulation(struct weft_call *call, int count)
{
    struct task task;
    if (!accumulation_begin(&task, call, count))
        return call_result(call, nullptr);
    return accumulation_result(&task, count,
                               multiplied_and_added(&task, (struct terms){1, count - 1, 0}));
}

static weft_value lower_accumulate_square(struct weft_call *call)
{
    return lower_accumulation(call, 2);
}

static weft_value lower_accumulate_product(struct weft_call *call)
{
    return lower_accumulation(call, 3);
}

enum { TOTAL, X, WEIGHT, WEIGHTED_OPERANDS };

static node_id weighted_part(const struct task *task, int leaf)
{
    weft_pipeline *pipeline = task->frame.call->pipeline;
    node_id weight = task_node(task, WEIGHT, 0);
    node_id rest =
        node_binary(pipeline, PRIMITIVE_subtract, literal_like(pipeline, weight, 1), weight);
    node_id kept = node_binary(pipeline, PRIMITIVE_multiply, task_node(task, TOTAL, leaf), rest);
    node_id sum =
        node_map(pipeline, PRIMITIVE_multiply_add, task_node(task, X, leaf), weight, kept);
    return number_formatted(pipeline, sum, task->format);
}

static weft_value lower_accumulate_weighted(struct weft_call *call)
{
    struct task task;
    if (!accumulation_begin(&task, call, WEIGHTED_OPERANDS))
        return call_result(call, nullptr);
    if (operand_is_complex(&task.operands[WEIGHT]))
        return call_refuse(call, WEIGHT, "expected real numbers, got %s",
                           weft_type_name(task.operands[WEIGHT].array->type));
    if (!type_is_float(task.type)) {
        enum scalar_type own = working_float(type_scalar(task.type));
        task.real = own == SCALAR_f64 ? own : working_float(operand_type(&task.operands[X], own));
    }
    node_id real = weighted_part(&task, 0);
    node_id imag = type_is_complex(task.type) ? weighted_part(&task, 1) : NO_NODE;
    return accumulation_result(&task, WEIGHTED_OPERANDS, (struct complex_nodes){real, imag});
}

/* Each factor is a fraction of the same maximum. */
static void check_fraction(const struct task *task, const struct operand *factor)
{
    enum scalar_type type = type_scalar(task->type);
    if (operand_type(factor, type) == type && (!factor->array || factor->array->type == task->type))
        return;
    call_refuse(task->frame.call, factor->argument,
                "expected %s or a constant that it holds, got %s", weft_type_name(task->type),
                factor->array ? weft_type_name(factor->array->type) : "another number");
}

static weft_value lower_multiply_scaled(struct weft_call *call)
{
    enum { A, B, ROUNDING, KEEP_ALPHA };
    weft_pipeline *pipeline = call->pipeline;
    struct task task;
    if (!task_begin_plain(&task, call, (struct plain_form){2, .keep_alpha = KEEP_ALPHA}))
        return call_result(call, nullptr);
    if (task.type == WEFT_BOOL)
        return call_refuse(call, task.frame.lead->argument,
                           "expected integers or floats, got bool");
    weft_rounding rounding = call_rounding(call, ROUNDING, task.type);
    for (int i = A; i <= B && !type_is_float(task.type); i++)
        check_fraction(&task, &task.operands[i]);
    node_id a = task_node(&task, A, 0);
    node_id b = task_node(&task, B, 0);
    node_id x = type_is_float(task.type)
                    ? number_result(pipeline, EXACT_MULTIPLY, a, b, task.format)
                    : integer_scaled_product(pipeline, a, b, task.type, rounding);
    return task_result(&task, (struct complex_nodes){x, NO_NODE});
}

// clang-format off
#define ACCUMULATION_PARAMETERS {"mask", WEFT_TAKES_VALUE, "all"}, KEEP_ALPHA_PARAMETER
// clang-format on

const weft_operation multiply_add_operation = {"multiply_add",
                                               "arithmetic",
                                               "a * b + c, rounded once.",
                                               {{"a", WEFT_TAKES_VALUE},
                                                {"b", WEFT_TAKES_VALUE},
                                                {"c", WEFT_TAKES_VALUE},
                                                ARITHMETIC_PARAMETERS},
                                               lower_multiply_add};
const weft_operation multiply_scaled_operation = {
    "multiply_scaled",
    "arithmetic",
    "a * b over the type's maximum, such as a * b / 255.",
    {{"a", WEFT_TAKES_VALUE}, {"b", WEFT_TAKES_VALUE}, ROUNDING_PARAMETER, KEEP_ALPHA_PARAMETER},
    lower_multiply_scaled};
const weft_operation accumulate_square_operation = {
    "accumulate_square",
    "arithmetic",
    "total + x * x, where the mask selects.",
    {{"total", WEFT_TAKES_VALUE}, {"x", WEFT_TAKES_VALUE}, ACCUMULATION_PARAMETERS},
    lower_accumulate_square};
const weft_operation accumulate_product_operation = {"accumulate_product",
                                                     "arithmetic",
                                                     "total + a * b, where the mask selects.",
                                                     {{"total", WEFT_TAKES_VALUE},
                                                      {"a", WEFT_TAKES_VALUE},
                                                      {"b", WEFT_TAKES_VALUE},
                                                      ACCUMULATION_PARAMETERS},
                                                     lower_accumulate_product};
const weft_operation accumulate_weighted_operation = {
    "accumulate_weighted",
    "arithmetic",
    "total * (1 - weight) + x * weight, where the mask selects.",
    {{"total", WEFT_TAKES_VALUE},
     {"x", WEFT_TAKES_VALUE},
     {"weight", WEFT_TAKES_VALUE},
     ACCUMULATION_PARAMETERS},
    lower_accumulate_weighted};

weft_value weft_multiply_add(weft_value a, weft_value b, weft_value c,
                             const weft_arithmetic_options *options)
{
    return apply_arithmetic(&multiply_add_operation, 3, (weft_value[]){a, b, c}, options);
}

weft_value weft_multiply_scaled(weft_value a, weft_value b,
                                const weft_multiply_scaled_options *options)
{
    weft_multiply_scaled_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(a), pass_value(b), pass_option(chosen.rounding),
                                 pass_option(chosen.keep_alpha)};
    return apply_operation(&multiply_scaled_operation, arguments);
}

static weft_value apply_accumulation(const weft_operation *operation, int count,
                                     const weft_value *operands,
                                     const weft_accumulate_options *options)
{
    weft_accumulate_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[WEFT_MAX_PARAMETERS];
    for (int i = 0; i < count; i++)
        arguments[i] = pass_value(operands[i]);
    arguments[count] = pass_value(chosen.mask);
    arguments[count + 1] = pass_option(chosen.keep_alpha);
    return apply_operation(operation, arguments);
}

weft_value weft_accumulate_square(weft_value total, weft_value x,
                                  const weft_accumulate_options *options)
{
    return apply_accumulation(&accumulate_square_operation, 2, (weft_value[]){total, x}, options);
}

weft_value weft_accumulate_product(weft_value total, weft_value a, weft_value b,
                                   const weft_accumulate_options *options)
{
    return apply_accumulation(&accumulate_product_operation, 3, (weft_value[]){total, a, b},
                              options);
}

weft_value weft_accumulate_weighted(weft_value total, weft_value x, weft_value weight,
                                    const weft_accumulate_options *options)
{
    return apply_accumulation(&accumulate_weighted_operation, 3, (weft_value[]){total, x, weight},
                              options);
}
