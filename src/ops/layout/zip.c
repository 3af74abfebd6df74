/* Joins arrays into an array of records. It takes a C description, so it is not in the table. */
#include "ops/operand.h"

/* Only a constant takes its field's type. */
static void check_field(struct weft_call *call, const weft_field *field,
                        const struct operand *operand)
{
    if (operand->array && !operand->is_constant && operand->array->type != field->type)
        call_refuse(call, 0, "expected %s for %s, got %s: cast it", weft_type_name(field->type),
                    field->name, weft_type_name(operand->array->type));
}

static const struct value *zipped(struct weft_call *call, const weft_record *record,
                                  const weft_value *fields)
{
    weft_error error;
    if (check_element(WEFT_RECORD, record, &error) != WEFT_OK)
        step_fail(call->pipeline, error.status, "record: %s", error.message);
    struct operand *operands =
        pipeline_allocate(call->pipeline, (size_t)record->field_count, sizeof *operands);
    struct value *result = value_create(call->pipeline, WEFT_RECORD, record);
    if (!result)
        return nullptr;
    for (int i = 0; i < record->field_count; i++)
        operands[i] = operand_of(call, 0, fields[i], ACCEPTS_ANY_TYPE | ACCEPTS_COUNTED);
    struct frame frame = frame_around(call, operands, record->field_count, -1);
    struct value_leaf *next = result->leaves;
    for (int i = 0; i < record->field_count; i++) {
        const weft_field *field = &record->fields[i];
        check_field(call, field, &operands[i]);
        const struct value *part = frame_cast(&frame, &operands[i], field->type,
                                              field->type == WEFT_RECORD ? field->record : nullptr);
        for (int leaf = 0; part && leaf < part->leaf_count; leaf++)
            next++->node = part->leaves[leaf].node;
    }
    result->count = frame.count;
    return result;
}

weft_value weft_zip(const weft_record *record, const weft_value *fields)
{
    static const weft_operation zip = {.name = "zip", .parameters = {{"fields", WEFT_TAKES_VALUE}}};
    for (int i = 0; record && fields && i < record->field_count; i++) {
        if (fields[i].kind != WEFT_STEP)
            continue;
        struct weft_call call = {.pipeline = fields[i].pipeline, .operation = &zip};
        bool begun = pipeline_begin_step(call.pipeline, zip.name);
        return call_result(&call, begun ? zipped(&call, record, fields) : nullptr);
    }
    return (weft_value){};
}
