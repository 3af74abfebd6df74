/* Values, the handles by which users know them, and their parts. */
#include <string.h>

#include "graph/nodes.h"
#include "graph/print.h"
#include "graph/types.h"
#include "graph/view.h"

weft_value weft_number(double number)
{
    return (weft_value){.kind = WEFT_NUMBER, .as.number = number};
}

weft_value weft_integer(int64_t integer)
{
    return (weft_value){.kind = WEFT_INTEGER, .as.integer = integer};
}

weft_value weft_unsigned(uint64_t natural)
{
    return (weft_value){.kind = WEFT_UNSIGNED, .as.natural = natural};
}

weft_value weft_list(const double *numbers, int count)
{
    return (weft_value){.kind = WEFT_LIST, .index = count, .as.list = numbers};
}

struct value *value_create(weft_pipeline *pipeline, weft_type type, const weft_record *record)
{
    struct value *value = pipeline_allocate(pipeline, 1, sizeof *value);
    if (!value)
        return nullptr;
    struct element_scalars scalars;
    list_scalars(&scalars, type, record);
    struct value_leaf *leaves = pipeline_allocate(pipeline, (size_t)scalars.count, sizeof *leaves);
    if (!leaves)
        return nullptr;
    for (int i = 0; i < scalars.count; i++)
        leaves[i] = (struct value_leaf){NO_NODE, scalars.items[i].offset};
    *value = (struct value){.type = type,
                            .record = type == WEFT_RECORD ? record : nullptr,
                            .leaves = leaves,
                            .leaf_count = scalars.count,
                            .count = NO_NODE,
                            .input = -1};
    return value;
}

weft_value pipeline_publish(weft_pipeline *pipeline, const struct value *value)
{
    weft_value handle = {.pipeline = pipeline, .kind = WEFT_STEP, .index = -1};
    if (!pipeline_ok(pipeline) || !value)
        return handle;
    if (value->leaf_count > 1 || value->record) {
        const struct shape *shape = &node_at(pipeline, value->leaves[0].node)->shape;
        weft_error error;
        if (check_sizes(shape->rank, shape->sizes, element_size(value->type, value->record),
                        &error))
            step_fail(pipeline, error.status, "%s", error.message);
    }
    if (pipeline_reserve(pipeline, (void *)&pipeline->values, &pipeline->capacity.values,
                         pipeline->value_count + 1LL, sizeof(const struct value *))) {
        handle.index = pipeline->value_count++;
        handle.as.generation = pipeline->generation;
        pipeline->values[handle.index] = value;
    }
    return handle;
}

const char *handle_fault(const weft_pipeline *pipeline, weft_value handle)
{
    if (handle.kind == WEFT_ABSENT)
        return "nothing";
    if (handle.kind != WEFT_STEP)
        return "a constant";
    if (handle.pipeline != pipeline)
        return "a value of another pipeline";
    if (handle.as.generation != pipeline->generation || handle.index < 0 ||
        handle.index >= pipeline->value_count)
        return "a value from before the pipeline was reset";
    return nullptr;
}

const struct value *pipeline_resolve(weft_pipeline *pipeline, weft_value handle)
{
    if (!pipeline_ok(pipeline))
        return nullptr;
    const char *fault = handle_fault(pipeline, handle);
    if (!fault)
        return pipeline->values[handle.index];
    pipeline_fail(pipeline, WEFT_INVALID, "expected the result of a step, got %s", fault);
    return nullptr;
}

weft_view value_layout(const weft_pipeline *pipeline, const struct value *value)
{
    weft_view layout = {.type = value->type, .record = value->record};
    if (value->leaf_count == 0)
        return layout;
    const struct shape *shape = &node_at(pipeline, value->leaves[0].node)->shape;
    layout.rank = (int)shape->rank;
    memcpy(layout.shape, shape->sizes, sizeof shape->sizes);
    memcpy(layout.axes, shape->roles, sizeof shape->roles);
    view_pack(&layout);
    return layout;
}

bool value_has_mixed_sizes(const weft_pipeline *pipeline, const struct value *value)
{
    for (int i = 0; i < value->leaf_count; i++)
        if (node_at(pipeline, value->leaves[i].node)->batch >= 0)
            return true;
    return false;
}

static int part_count(const struct value *value)
{
    if (value->record)
        return value->record->field_count;
    return type_is_complex(value->type) ? 2 : value->part_count;
}

static const char *part_name(const struct value *value, int part)
{
    if (value->record)
        return value->record->fields[part].name;
    if (type_is_complex(value->type))
        return part == 0 ? "real" : "imag";
    return value->parts[part].name;
}

weft_status weft_describe(weft_value value, weft_description *description)
{
    weft_pipeline *pipeline = value.pipeline;
    if (value.kind != WEFT_STEP)
        return WEFT_INVALID;
    const struct value *found = pipeline_resolve(pipeline, value);
    if (!found || !description)
        return pipeline_fail(pipeline, WEFT_INVALID, "expected a description to fill in, got NULL");
    bool owned = found->input >= 0 && pipeline->sources[found->input].owner;
    *description = (weft_description){
        .layout = value_layout(pipeline, found),
        .counted = found->count != NO_NODE,
        .mixed_sizes = value_has_mixed_sizes(pipeline, found),
        .owned = owned,
        .borrowed = found->input >= 0 && !owned,
        .part_count = part_count(found),
    };
    description->length = found->leaf_count ? weft_view_length(&description->layout) : 0;
    return WEFT_OK;
}

const char *weft_part_name(weft_value value, int part)
{
    const struct value *found = pipeline_resolve(value.pipeline, value);
    return found && part >= 0 && part < part_count(found) ? part_name(found, part) : nullptr;
}

/* A field is the leaves that lie within its bytes. */
static const struct value *field_value(weft_pipeline *pipeline, const struct value *whole,
                                       const weft_field *field)
{
    struct value *value = value_create(pipeline, field->type, field->record);
    if (!value)
        return nullptr;
    const struct value_leaf *first = whole->leaves;
    while (first->offset != (int32_t)field->offset + value->leaves[0].offset)
        first++;
    for (int i = 0; i < value->leaf_count; i++)
        value->leaves[i].node = first[i].node;
    value->count = whole->count;
    return value;
}

static const struct value *part_value(weft_pipeline *pipeline, const struct value *whole, int part)
{
    if (whole->record)
        return field_value(pipeline, whole, &whole->record->fields[part]);
    if (!type_is_complex(whole->type))
        return whole->parts[part].value;
    weft_field half = {.offset = (size_t)whole->leaves[part].offset,
                       .type = type_real(whole->type)};
    return field_value(pipeline, whole, &half);
}

weft_value weft_part(weft_value value, const char *name)
{
    weft_pipeline *pipeline = value.pipeline;
    const struct value *whole = pipeline_resolve(pipeline, value);
    if (!whole)
        return pipeline_publish(pipeline, nullptr);
    for (int part = 0; name && part < part_count(whole); part++)
        if (strcmp(name, part_name(whole, part)) == 0)
            return pipeline_publish(pipeline, part_value(pipeline, whole, part));
    struct name_list names = {};
    for (int part = 0; part < part_count(whole); part++)
        name_list_add(&names, part_name(whole, part));
    pipeline_fail(pipeline, WEFT_INVALID, "there is no part named %s: the value has %s",
                  name ? name : "NULL", part_count(whole) ? names.text : "no parts");
    return pipeline_publish(pipeline, nullptr);
}

weft_value weft_count(weft_value value)
{
    weft_pipeline *pipeline = value.pipeline;
    const struct value *counted = pipeline_resolve(pipeline, value);
    if (!counted || !pipeline_begin_step(pipeline, "count"))
        return pipeline_publish(pipeline, nullptr);
    if (counted->leaf_count == 0 || value_has_mixed_sizes(pipeline, counted))
        step_fail(pipeline, WEFT_INVALID, "expected an array, got %s",
                  counted->leaf_count ? "a batch of mixed sizes" : "a value with parts");
    struct value *count = value_create(pipeline, WEFT_I64, nullptr);
    if (count) {
        union scalar length = {
            .as_i64 = shape_length(&node_at(pipeline, counted->leaves[0].node)->shape)};
        count->leaves[0].node =
            counted->count != NO_NODE
                ? counted->count
                : node_parameter(pipeline, SCALAR_i64, &(struct shape){}, length);
    }
    return pipeline_publish(pipeline, count);
}
