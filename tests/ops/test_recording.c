/* Recording: handles, the sticky error, limits, and the graphs that operations leave. */
#include <stdlib.h>
#include <string.h>

#include "base/sizes.h"
#include "graph/pipeline.h"
#include "graph/print.h"
#include "graph/shape.h"
#include "support/random.h"
#include "support/test.h"

static weft_pipeline *pipeline;

static int begin(void **)
{
    weft_pipeline_reset(pipeline);
    return 0;
}

static weft_value layout_input(const char *name, weft_type type, int rank, const int64_t *shape)
{
    weft_view view;
    assert_int_equal(
        weft_view_packed(&view, nullptr, 0, (weft_device){}, type, rank, shape, nullptr), WEFT_OK);
    return weft_input(pipeline, name, &view);
}

static weft_value photo(weft_type type)
{
    return layout_input("photo", type, 3, (int64_t[]){4, 5, 3});
}

static void assert_failed(weft_status status, const char *words)
{
    if (!strstr(weft_message(pipeline), words))
        fail_msg("expected \"%s\" in \"%s\"", words, weft_message(pipeline));
    assert_int_equal(weft_pipeline_status(pipeline), status);
    weft_pipeline_reset(pipeline);
}

static void the_first_error_sticks(void **)
{
    weft_value x = weft_box(weft_gray(photo(WEFT_U8), nullptr), 4, nullptr);
    int nodes = pipeline->graph.node_count;
    x = weft_crop(weft_sharpen(x, nullptr), -1, 0, 1, 1);
    assert_int_equal(weft_describe(x, &(weft_description){}), WEFT_INVALID);
    assert_int_equal(pipeline->graph.node_count, nodes);
    assert_failed(WEFT_INVALID,
                  "step 3 (box): size: expected an odd window size from 1 to 1023, got 4");
    assert_string_equal(weft_message(pipeline), "");
}

static void foreign_and_stale_values_are_refused(void **)
{
    weft_value stale = photo(WEFT_U8);
    weft_pipeline_reset(pipeline);
    weft_add(photo(WEFT_U8), stale, nullptr);
    assert_failed(WEFT_INVALID,
                  "b: expected an array, got a value from before the pipeline was reset");

    weft_pipeline *other = weft_pipeline_create(nullptr);
    weft_add(photo(WEFT_U8), weft_arange(other, WEFT_U8, 3), nullptr);
    assert_failed(WEFT_INVALID, "another pipeline");
    assert_int_equal(weft_pipeline_status(other), WEFT_OK);
    weft_pipeline_destroy(other);

    weft_value nothing = weft_sum(weft_arange(nullptr, WEFT_U8, 3), nullptr);
    assert_int_equal(weft_describe(nothing, &(weft_description){}), WEFT_NO_MEMORY);
}

static void arguments_from_c_are_checked(void **)
{
    weft_resize(photo(WEFT_U8), 2, 2, &(weft_resize_options){.filter = (weft_filter)4});
    assert_failed(WEFT_INVALID,
                  "filter: expected one of linear, nearest, cubic, lanczos, got the number 4");
    weft_cast(photo(WEFT_U8), WEFT_RECORD, nullptr);
    assert_failed(WEFT_INVALID, "type: expected bool or a type of number");
    weft_add(photo(WEFT_U8), (weft_value){}, nullptr);
    assert_failed(WEFT_INVALID, "b: this argument is required");
    weft_add(photo(WEFT_U8), weft_list(nullptr, 3), nullptr);
    assert_failed(WEFT_INVALID, "b: expected a list");
    weft_flip(photo(WEFT_U8), &(weft_axis_list){.count = 9});
    assert_failed(WEFT_OVER_LIMIT, "at most 8 axes");
    weft_from(pipeline, &(weft_view){.type = WEFT_U8});
    assert_failed(WEFT_INVALID, "expected data, got NULL");
    photo(WEFT_U8);
    photo(WEFT_U8);
    assert_failed(WEFT_INVALID, "already an input named photo");
    weft_part(weft_minmax(photo(WEFT_U8), nullptr), "least");
    assert_failed(WEFT_INVALID, "no part named least: the value has min, max");
}

static void steps_are_limited(void **)
{
    weft_value x = photo(WEFT_F32);
    for (int step = 0; step < MAX_STEPS; step++)
        x = weft_abs(x, nullptr);
    assert_ok(weft_pipeline_status(pipeline), weft_message(pipeline));
    weft_abs(x, nullptr);
    assert_failed(WEFT_OVER_LIMIT, "at most 10000 steps");
}

static char *graph_text(void)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    assert_ok(weft_pipeline_status(pipeline), weft_message(pipeline));
    graph_print(&pipeline->graph, out);
    fclose(out);
    weft_pipeline_reset(pipeline);
    return text;
}

static void bytes_stay_bytes(void **)
{
    weft_value x = weft_add(weft_channel(photo(WEFT_U8), 1), weft_number(10), nullptr);
    weft_greater(weft_erode(x, 3, nullptr), weft_integer(40));
    char *text = graph_text();
    assert_string_equal(text, "%0 u8:4x5x3 = input 0+0  # input\n"
                              "%1 u8:4x5 = index %0 [c0] [c1] [1]  # channel\n"
                              "%2 u8:4x5 = parameter 0  # add\n"
                              "%3 u8:4x5 = add_saturate %1 %2  # add\n"
                              "%4 u8:4x5 = window %3 min 3x3 replicate  # erode\n"
                              "%5 u8:4x5 = parameter 1  # greater\n"
                              "%6 u8:4x5 = less %5 %4  # greater\n");
    free(text);
}

static char *graph_with_constant(weft_type type, double number)
{
    weft_value x = weft_multiply(photo(type), weft_number(number), nullptr);
    x = weft_subtract(weft_list((double[]){number, 1, 2}, 3), x, nullptr);
    x = weft_pad(x, &(weft_pad_options){.left = 1, .value = weft_number(number)});
    weft_less(weft_threshold(x, WEFT_LESS, weft_number(number), nullptr), weft_number(number));
    return graph_text();
}

static void constants_of_one_class_give_one_graph(void **)
{
    static const struct {
        double first, second;
        weft_type type;
        bool alike;
    } pairs[] = {{0, 255, WEFT_U8, true},   {-1, 32767, WEFT_U8, true}, {0.5, -1e30, WEFT_U8, true},
                 {1, 0.25, WEFT_F16, true}, {255, 256, WEFT_U8, false}, {2, 2.5, WEFT_I32, false}};
    for (int i = 0; i < COUNT_OF(pairs); i++) {
        char *first = graph_with_constant(pairs[i].type, pairs[i].first);
        char *second = graph_with_constant(pairs[i].type, pairs[i].second);
        assert_int_equal(strcmp(first, second) == 0, pairs[i].alike);
        free(first);
        free(second);
    }
}

static const weft_record span = {
    8, 2, (const weft_field[]){{"end", 4, WEFT_F32}, {"open", 1, WEFT_BOOL}}};
static const weft_record nested = {
    24, 2, (const weft_field[]){{"z", 8, WEFT_CF64}, {"span", 0, WEFT_RECORD, &span}}};

static void fields_come_apart_and_zip_together(void **)
{
    weft_view view = {
        .type = WEFT_RECORD, .record = &nested, .rank = 1, .shape = {5}, .strides = {24}};
    weft_value x = weft_input(pipeline, "x", &view);
    weft_value end = weft_part(weft_part(x, "span"), "end");
    assert_int_equal(pipeline->graph.nodes[pipeline_resolve(pipeline, end)->leaves[0].node].offset,
                     4);
    weft_value imag = weft_part(weft_part(x, "z"), "imag");
    assert_int_equal(pipeline->graph.nodes[pipeline_resolve(pipeline, imag)->leaves[0].node].offset,
                     16);

    weft_value inner = weft_zip(&span, (weft_value[]){end, weft_integer(1)});
    weft_description description;
    assert_ok(
        weft_describe(weft_zip(&nested, (weft_value[]){weft_part(x, "z"), inner}), &description),
        weft_message(pipeline));
    assert_true(description.layout.record == &nested && description.length == 5 &&
                description.part_count == 2 && !description.borrowed);
    weft_zip(&span, (weft_value[]){imag, weft_integer(1)});
    assert_failed(WEFT_INVALID, "expected f32 for end, got f64");
}

static weft_value differs(weft_value first, weft_value second, void *)
{
    return weft_not_equal(first, second);
}

static void an_operator_must_keep_the_type(void **)
{
    weft_adjacent_difference(photo(WEFT_U8), &(weft_adjacent_options){.difference = {differs}});
    assert_failed(WEFT_INVALID, "step 2 (adjacent_difference): difference: expected a result like "
                                "its operands, u8:4x5x3, got bool:4x5x3");
}

static int below(int limit)
{
    static struct random chance;
    return (int)random_between(&chance, 0, limit - 1);
}

static int64_t odd_integer(void)
{
    static const int64_t integers[] = {0,  0,    1,         1,         1,         2,        2,
                                       3,  3,    3,         4,         5,         11,       -1,
                                       -2, 1023, 1LL << 31, 1LL << 40, INT64_MAX, INT64_MIN};
    return integers[below(COUNT_OF(integers))];
}

static weft_value odd_array(void)
{
    static const int64_t sizes[] = {0, 1, 1, 2, 3, 3, 3, 4, 4, 17, 1LL << 31};
    int64_t shape[WEFT_MAX_RANK];
    for (int axis = 0; axis < WEFT_MAX_RANK; axis++)
        shape[axis] = axis < 4 ? sizes[below(COUNT_OF(sizes))] : 1;
    int rank = below(20) ? below(5) : WEFT_MAX_RANK;
    return weft_full(pipeline, WEFT_BOOL + below(WEFT_CF64), rank, shape, weft_integer(1));
}

static weft_value odd_operand(weft_value last)
{
    static const double list[] = {1, 300, 0.5, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17};
    switch (below(8)) {
    case 0:
        return odd_array();
    case 1:
        return weft_integer(odd_integer());
    case 2:
        return weft_list(list, below(4) ? 1 + below(4) : 17);
    default:
        return last;
    }
}

static weft_value apply_oddly(const weft_operation *operation, weft_value last)
{
    static const char *const words[] = {"CHW", "NHW", "C", "N", "WH", "_C", "CWNH"};
    weft_argument arguments[WEFT_MAX_PARAMETERS];
    int64_t integers[] = {odd_integer(), odd_integer(), odd_integer()};
    for (int i = 0; operation->parameters[i].name; i++) {
        weft_parameter_kind kind = operation->parameters[i].kind;
        arguments[i] = (weft_argument){
            .given = !operation->parameters[i].fallback || below(4) == 0,
            .count = below(4),
            .integer = kind == WEFT_TAKES_TYPE ? below(WEFT_RECORD) : odd_integer(),
            .number = (double)odd_integer() / 2,
            .integers = integers,
            .word = words[below(COUNT_OF(words))],
            .value = odd_operand(last),
        };
    }
    return weft_apply(pipeline, operation, arguments);
}

static void assert_sound(const struct graph *graph, const struct node *node)
{
    for (int i = 0; i < 3 && node->operands[i] != NO_NODE; i++) {
        const struct node *operand = &graph->nodes[node->operands[i]];
        assert_true(operand < node);
        if (node->kind >= NODE_WINDOW)
            assert_true(shape_length(&operand->shape) > 0);
        if (node->kind != NODE_MAP)
            continue;
        const struct node *final =
            &graph->nodes[node->operands[primitive_arity(node->primitive) - 1]];
        bool selects = node->primitive == PRIMITIVE_select;
        assert_true(shapes_equal(&operand->shape, &node->shape));
        assert_int_equal(operand->type, selects && i == 0 ? SCALAR_u8 : final->type);
        assert_true(selects || final->type < SCALAR_f16);
    }
}

static void any_arguments_give_a_sound_graph_or_a_message(void **)
{
    int count = 0;
    while (weft_operation_at(count))
        count++;
    int accepted = 0;
    for (int trial = 0; trial < 100000; trial++) {
        weft_pipeline_reset(pipeline);
        weft_value x = odd_array();
        for (int step = 0; step < 3 && pipeline_ok(pipeline); step++) {
            int known = pipeline->graph.node_count;
            x = apply_oddly(weft_operation_at(below(count)), x);
            for (int i = known; pipeline_ok(pipeline) && i < pipeline->graph.node_count; i++)
                assert_sound(&pipeline->graph, &pipeline->graph.nodes[i]);
            accepted += pipeline_ok(pipeline);
        }
        assert_true(pipeline_ok(pipeline) ? x.index >= 0
                                          : strncmp(weft_message(pipeline), "step ", 5) == 0);
    }
    assert_true(accepted > 10000);
}

static void every_operation_is_found_by_its_name(void **)
{
    for (int i = 0; weft_operation_at(i); i++)
        assert_ptr_equal(weft_operation_named(weft_operation_at(i)->name), weft_operation_at(i));
    assert_non_null(weft_operation_named("resize"));
    assert_null(weft_operation_named("resiz"));
    assert_null(weft_operation_at(-1));
}

int main(void)
{
    pipeline = weft_pipeline_create(nullptr);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_first_error_sticks, begin),
        cmocka_unit_test_setup(foreign_and_stale_values_are_refused, begin),
        cmocka_unit_test_setup(arguments_from_c_are_checked, begin),
        cmocka_unit_test_setup(steps_are_limited, begin),
        cmocka_unit_test_setup(bytes_stay_bytes, begin),
        cmocka_unit_test_setup(constants_of_one_class_give_one_graph, begin),
        cmocka_unit_test_setup(fields_come_apart_and_zip_together, begin),
        cmocka_unit_test_setup(an_operator_must_keep_the_type, begin),
        cmocka_unit_test_setup(any_arguments_give_a_sound_graph_or_a_message, begin),
        cmocka_unit_test(every_operation_is_found_by_its_name),
    };
    int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    weft_pipeline_destroy(pipeline);
    return failures;
}
