#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "random/draft.h"
#include "support/require.h"

static const struct writer *const families[] = {
    element_writers,   unary_writers, conversion_writers, spatial_writers, reduction_writers,
    histogram_writers, pixel_writers, color_writers,      video_writers,   nullptr};

const struct writer *writer_of(const char *operation)
{
    for (int i = 0; families[i]; i++)
        for (const struct writer *writer = families[i]; writer->operation; writer++)
            if (strcmp(writer->operation, operation) == 0)
                return writer;
    return nullptr;
}

static const struct writer *any_writer(struct draft *draft)
{
    const struct writer *chosen = nullptr;
    int total = 0;
    for (int i = 0; families[i]; i++) {
        for (const struct writer *writer = families[i]; writer->operation; writer++) {
            total += writer->weight;
            chosen = between(draft, 1, total) <= writer->weight ? writer : chosen;
        }
    }
    return chosen;
}

static weft_view any_layout(struct draft *draft)
{
    static const int ranks[] = {1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 4, 4};
    static const int channel_counts[] = {1, 2, 3, 3, 3, 3, 3, 3, 4, 4, 4, 5, 7, 16, 17, 40};
    weft_view layout = {.type = any_real_type(draft)};
    if (chance(draft, 12))
        layout.type =
            chance(draft, 30) ? WEFT_BOOL : (weft_type)between(draft, WEFT_CI16, WEFT_CF64);
    layout.rank =
        chance(draft, 92) ? ranks[between(draft, 0, 15)] : between(draft, 0, WEFT_MAX_RANK);
    int64_t room = chance(draft, 60) ? draft->longest / 16 : draft->longest;
    for (int axis = layout.rank - 1; axis >= 0; axis--) {
        char role = role_of(&layout, axis);
        int64_t size = between(draft, 1, 3);
        if (role == 'C')
            size = channel_counts[between(draft, 0, 15)];
        else if (role == 'H' || role == 'W' || axis == layout.rank - 1)
            size = awkward_size(draft, role == 'W' ? room / 3 : room);
        layout.shape[axis] = size;
        room /= size;
    }
    if (layout.rank > 0 && chance(draft, 3))
        layout.shape[between(draft, 0, layout.rank - 1)] = 0;
    return layout;
}

static int any_operand(struct draft *draft, int newest)
{
    if (chance(draft, 75))
        return newest;
    int other = between(draft, 0, draft->program.count - 1);
    return length_of(&draft->descriptions[other].layout) > 4 ? other : newest;
}

/* Gives the new step, or -1 if the operation does not suit the operand. */
static int try_step(struct draft *draft, const struct writer *writer, int x)
{
    if (draft->descriptions[x].counted && !writer->takes_counted)
        return -1;
    draft->operation = writer->operation;
    draft->x = x;
    draft->layout = draft->descriptions[x].layout;
    snprintf(draft->line, LINE_SIZE, "%s(v%d", writer->operation, x);
    if (!writer->write(draft))
        return -1;
    if (!strchr(draft->line, ')'))
        put(draft, ")");
    int index = draft->program.count;
    snprintf(draft->lines[index], LINE_SIZE, "v%d = %.1000s", index, draft->line);
    program_add_statements(&draft->program, draft->lines[index]);
    draft->values[index] =
        step_record(&draft->program.steps[index], draft->pipeline, draft->values);
    weft_describe(draft->values[index], &draft->descriptions[index]);
    return index;
}

static bool is_read(const struct program *program, int step)
{
    for (int i = step + 1; i < program->count; i++)
        for (int j = 0; j < WEFT_MAX_PARAMETERS; j++)
            if (program->steps[i].arguments[j].kind == A_STEP &&
                program->steps[i].arguments[j].step == step)
                return true;
    return false;
}

static void append_text(char *text, size_t size, const char *separator, const char *prefix,
                        const char *line)
{
    size_t used = strlen(text);
    snprintf(text + used, size - used, "%s%s%s", used ? separator : "", prefix, line);
}

static void publish(struct generated *generated, struct draft *draft)
{
    generated->inputs[0] = generated->text[0] = '\0';
    for (int i = 0; i < draft->program.count; i++) {
        bool read = is_read(&draft->program, i);
        if (draft->program.steps[i].operation)
            append_text(generated->text, sizeof generated->text, "; ",
                        !read || chance(draft, 12) ? "out " : "", draft->lines[i]);
        else if (read)
            append_text(generated->inputs, sizeof generated->inputs, " ", "", draft->lines[i]);
    }
}

static bool can_grow(const struct draft *draft)
{
    return weft_pipeline_status(draft->pipeline) == WEFT_OK &&
           draft->program.count < MOST_VALUES - 8;
}

void generate(struct generated *generated, uint64_t seed, int64_t longest, const char *last)
{
    struct draft *draft = require_memory(sizeof *draft);
    draft->random.state = seed;
    draft->longest = longest;
    draft->pipeline = weft_pipeline_create(nullptr);
    int steps = last ? 1 : between(draft, 2, chance(draft, 70) ? 5 : 10);
    for (int newest = -1; steps > 0;) {
        if (newest < 0) {
            weft_pipeline_reset(draft->pipeline);
            program_free(&draft->program);
            draft->program = (struct program){};
            weft_view layout = any_layout(draft);
            newest = new_input(draft, &layout);
        }
        int step =
            try_step(draft, last ? writer_of(last) : any_writer(draft), any_operand(draft, newest));
        newest = step >= 0 || last ? step : newest;
        steps = can_grow(draft) ? steps - (step >= 0) : 0;
    }
    publish(generated, draft);
    weft_pipeline_destroy(draft->pipeline);
    program_free(&draft->program);
    free(draft);
}
