/* Lists in brackets, and the constants and arrays that they become. */
#include <math.h>
#include <string.h>

#include "base/sizes.h"
#include "math/arithmetic.h"
#include "text/parser.h"

static const double EXACT_INTEGER_LIMIT = 0x1p53;

struct list_builder {
    struct list *list;
    struct item *items;
    int capacity;
    bool size_known[WEFT_MAX_RANK];
};

double text_real_number(weft_value number)
{
    if (number.kind == WEFT_NUMBER)
        return number.as.number;
    return number.kind == WEFT_INTEGER ? (double)number.as.integer : (double)number.as.natural;
}

bool text_whole_number(weft_value number, int64_t *whole)
{
    if (number.kind == WEFT_INTEGER) {
        *whole = number.as.integer;
        return true;
    }
    if (number.kind != WEFT_NUMBER || !(fabs(number.as.number) < EXACT_INTEGER_LIMIT))
        return false;
    *whole = (int64_t)number.as.number;
    return (double)*whole == number.as.number;
}

static void add_item(struct parser *parser, struct list_builder *builder)
{
    struct operand operand = text_resolved(parser, text_expression(parser));
    if (operand.kind != OPERAND_VALUE || operand.value.kind == WEFT_STEP) {
        text_fail(parser, WEFT_INVALID, operand.place, "a list holds only numbers");
        return;
    }
    struct list *list = builder->list;
    if (!builder->items || list->count == builder->capacity) {
        builder->capacity = builder->capacity * 2 + 4;
        struct item *items = text_allocate(parser, (size_t)builder->capacity, sizeof *items);
        if (!items)
            return;
        if (builder->items)
            memcpy(items, builder->items, (size_t)list->count * sizeof *items);
        list->items = builder->items = items;
    }
    builder->items[list->count++] = (struct item){operand.value, operand.place};
}

/* The first run of opening brackets sets the rank, and the first row of each axis its size. */
static void parse_row(struct parser *parser, struct list_builder *builder, int axis)
{
    struct list *list = builder->list;
    struct span opening = text_expect(parser, '[', "'[' as in the rows before").place;
    if (axis == WEFT_MAX_RANK) {
        text_fail(parser, WEFT_OVER_LIMIT, opening, "an array has at most %d axes", WEFT_MAX_RANK);
        return;
    }
    if (list->rank == 0 && parser->token.kind != '[')
        list->rank = axis + 1;
    int64_t size = 0;
    while (parser->token.kind != ']' && !text_failed(parser)) {
        if (list->rank == axis + 1)
            add_item(parser, builder);
        else
            parse_row(parser, builder, axis + 1);
        size++;
        if (!text_take_if(parser, ','))
            break;
    }
    text_expect(parser, ']', "',' or ']'");
    if (builder->size_known[axis] && list->shape[axis] != size)
        text_fail(parser, WEFT_INVALID, opening,
                  "this row has length %d, but those before it have length %d", (int)size,
                  (int)list->shape[axis]);
    list->shape[axis] = size;
    builder->size_known[axis] = true;
}

struct list *text_list(struct parser *parser)
{
    struct list_builder builder = {.list = text_allocate(parser, 1, sizeof *builder.list)};
    if (!builder.list)
        return nullptr;
    builder.list->place = parser->token.place;
    parse_row(parser, &builder, 0);
    return text_failed(parser) ? nullptr : builder.list;
}

static weft_type component_of(weft_type type)
{
    static const weft_type components[WEFT_RECORD] = {
        [WEFT_CI16] = WEFT_I16, [WEFT_CI32] = WEFT_I32, [WEFT_CI64] = WEFT_I64,
        [WEFT_CF32] = WEFT_F32, [WEFT_CF64] = WEFT_F64,
    };
    return components[type] ? components[type] : type;
}

static bool store_integer(void *element, weft_type type, weft_value number)
{
    static const int64_t lowest[WEFT_I64 + 1] = {[WEFT_I8] = INT8_MIN,
                                                 [WEFT_I16] = INT16_MIN,
                                                 [WEFT_I32] = INT32_MIN,
                                                 [WEFT_I64] = INT64_MIN};
    static const int64_t highest[WEFT_I64 + 1] = {
        [WEFT_BOOL] = 1,         [WEFT_U8] = UINT8_MAX,  [WEFT_I8] = INT8_MAX,
        [WEFT_U16] = UINT16_MAX, [WEFT_I16] = INT16_MAX, [WEFT_U32] = UINT32_MAX,
        [WEFT_I32] = INT32_MAX,  [WEFT_U64] = INT64_MAX, [WEFT_I64] = INT64_MAX};
    int64_t whole;
    if (type == WEFT_U64 && number.kind == WEFT_UNSIGNED)
        whole = (int64_t)number.as.natural;
    else if (!text_whole_number(number, &whole) || whole < lowest[type] || whole > highest[type])
        return false;
    /* The low bytes come first on every supported machine. */
    memcpy(element, &whole, weft_type_size(type));
    return true;
}

static bool store_element(void *element, weft_type type, weft_value number)
{
    double real = text_real_number(number), stored = real;
    switch (type) {
    case WEFT_F16:
        stored = convert_f16_f64(*(f16 *)element = convert_f64_f16(real));
        break;
    case WEFT_BF16:
        stored = convert_bf16_f64(*(bf16 *)element = convert_f64_bf16(real));
        break;
    case WEFT_F32:
        stored = *(f32 *)element = convert_f64_f32(real);
        break;
    case WEFT_F64:
        *(f64 *)element = real;
        break;
    default:
        return store_integer(element, type, number);
    }
    return isinf(real) || !isinf(stored);
}

weft_value text_typed_array(struct parser *parser, const struct list *list, weft_type type)
{
    weft_type component = component_of(type);
    int rank = list->rank;
    if (component != type && rank > 0 && list->shape[rank - 1] == 2)
        rank--;
    else if (component != type && list->count > 0)
        text_fail(parser, WEFT_INVALID, list->place, "%s takes pairs: [real, imaginary]",
                  weft_type_name(type));
    size_t size = weft_type_size(component);
    char *elements = text_allocate(parser, (size_t)list->count, size);
    for (int i = 0; i < list->count && !text_failed(parser); i++)
        if (!store_element(elements + (size_t)i * size, component, list->items[i].number))
            text_fail(parser, WEFT_INVALID, list->items[i].place, "%s cannot hold %.*s",
                      weft_type_name(component), SHOWN(list->items[i].place));
    if (text_failed(parser))
        return (weft_value){};
    weft_value array = weft_literal(parser->pipeline, type, rank, list->shape, elements);
    text_check_pipeline(parser, list->place);
    return array;
}

static weft_type natural_type(const struct list *list)
{
    weft_type type = WEFT_I64;
    for (int i = 0; i < list->count; i++) {
        if (list->items[i].number.kind == WEFT_NUMBER)
            return WEFT_F64;
        if (list->items[i].number.kind == WEFT_UNSIGNED)
            type = WEFT_U64;
    }
    return type;
}

weft_value text_array(struct parser *parser, struct operand operand)
{
    struct list *list = operand.list;
    if (operand.kind == OPERAND_LIST) {
        if (list->array.kind == WEFT_ABSENT)
            list->array = text_typed_array(parser, list, natural_type(list));
        return list->array;
    }
    if (operand.value.kind == WEFT_STEP || operand.value.kind == WEFT_ABSENT)
        return operand.value;
    struct item item = {operand.value, operand.place};
    struct list scalar = {.place = operand.place, .count = 1, .items = &item};
    return text_typed_array(parser, &scalar, natural_type(&scalar));
}

/* A constant list holds doubles, so one with a wider integer becomes an array instead. */
static weft_value constant_of(struct parser *parser, struct operand operand)
{
    const struct list *list = operand.list;
    double *numbers = text_allocate(parser, (size_t)list->count, sizeof *numbers);
    if (!numbers)
        return (weft_value){};
    for (int i = 0; i < list->count; i++) {
        numbers[i] = text_real_number(list->items[i].number);
        if (list->items[i].number.kind != WEFT_NUMBER && fabs(numbers[i]) >= EXACT_INTEGER_LIMIT)
            return text_array(parser, operand);
    }
    return weft_list(numbers, list->count);
}

weft_value text_value(struct parser *parser, struct operand operand)
{
    if (operand.kind != OPERAND_LIST)
        return operand.value;
    if (operand.list->rank > 1)
        return text_array(parser, operand);
    if (operand.list->constant.kind == WEFT_ABSENT)
        operand.list->constant = constant_of(parser, operand);
    return operand.list->constant;
}
