#include "random/explain.h"

#include <stdlib.h>

#include "harness/program.h"
#include "support/require.h"

char *explanation(const char *inputs, const char *text, const weft_explain_options *options)
{
    struct program program = {};
    program_add_inputs(&program, inputs);
    program_add_statements(&program, text);
    weft_pipeline *pipeline = weft_pipeline_create(nullptr);
    weft_value *values = require_memory(program.count * sizeof *values);
    weft_output *outputs = require_memory(program.count * sizeof *outputs);
    int count = 0;
    for (int i = 0; i < program.count; i++) {
        values[i] = step_record(&program.steps[i], pipeline, values);
        if (program_gives(&program, i))
            outputs[count++].value = values[i];
    }
    char *explained = nullptr;
    if (weft_explain(outputs, count, options, &explained) != WEFT_OK)
        give_up("%s\n  weft explain '%s' %s", weft_message(pipeline), text, inputs);
    weft_pipeline_destroy(pipeline);
    free(values);
    free(outputs);
    program_free(&program);
    return explained;
}
