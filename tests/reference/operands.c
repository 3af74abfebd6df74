#include <string.h>

#include "reference/judge.h"

bool is_operation(const struct call *call, const char *name)
{
    return strcmp(call->operation->name, name) == 0;
}

bool is_given(const struct operand *operand)
{
    return operand->word || operand->view.type != WEFT_NO_TYPE;
}

const struct operand *option(const struct call *call, const char *name)
{
    static const struct operand absent;
    for (int i = 0; call->operation->parameters[i].name; i++)
        if (strcmp(call->operation->parameters[i].name, name) == 0)
            return &call->operands[i];
    return &absent;
}

bool option_is(const struct call *call, const char *name, const char *word)
{
    const char *given = option(call, name)->word;
    return given && strcmp(given, word) == 0;
}

real number_in(const struct operand *operand, int64_t index)
{
    return is_given(operand) ? number_at(&operand->view, &(struct point){{index}}, 0) : 0;
}

weft_type type_named(const char *name)
{
    for (weft_type type = WEFT_BOOL; type < WEFT_RECORD; type++)
        if (strcmp(weft_type_name(type), name) == 0)
            return type;
    return WEFT_NO_TYPE;
}

weft_type type_option(const struct call *call, weft_type fallback)
{
    const char *name = option(call, "type")->word;
    return name ? type_named(name) : fallback;
}

static bool is_one_a_channel(const weft_view *view, const weft_view *array)
{
    int channels = axis_of(array, 'C');
    return view->rank == 1 && array->rank > 1 && channels >= 0 &&
           view->shape[0] == array->shape[channels];
}

bool is_constant_for(const struct operand *operand, const weft_view *array)
{
    const weft_view *view = &operand->view;
    return operand->is_text ||
           (length_of(view) == 1 && view->rank <= 1 &&
            (view->rank < array->rank || length_of(array) != 1)) ||
           is_one_a_channel(view, array);
}

static weft_view everywhere(const uint8_t *value, const weft_view *layout)
{
    return broadcast(&(weft_view){.data = (void *)value, .type = WEFT_U8}, layout);
}

weft_view spread(const struct operand *operand, const weft_view *layout)
{
    static const uint8_t zero = 0;
    if (!is_given(operand))
        return everywhere(&zero, layout);
    weft_view view = operand->view;
    if (is_one_a_channel(&view, layout))
        for (int axis = axis_of(layout, 'C') + 1; axis < layout->rank; axis++)
            view = with_axis(&view, view.rank, 1, '_');
    return broadcast(&view, layout);
}

weft_view spread_mask(const struct operand *mask, const weft_view *layout)
{
    static const uint8_t one = 1;
    if (!is_given(mask))
        return everywhere(&one, layout);
    int channels = axis_of(layout, 'C');
    if (channels < 0 || mask->view.rank == layout->rank || is_one_a_channel(&mask->view, layout))
        return spread(mask, layout);
    weft_view pixels = without_axis(layout, channels);
    weft_view flags = broadcast(&mask->view, &pixels);
    return with_axis(&flags, channels, layout->shape[channels], 'C');
}

/* A signal of one element is a constant beside any other. */
static bool outranks(const weft_view *view, const weft_view *other)
{
    return view->rank > other->rank ||
           (view->rank == 1 && other->rank == 1 && other->shape[0] == 1 && view->shape[0] != 1);
}

weft_view joint_layout(const struct operand *operands, int count)
{
    const weft_view *widest = nullptr;
    for (int i = 0; i < count; i++)
        if (!operands[i].is_text && (!widest || outranks(&operands[i].view, widest)))
            widest = &operands[i].view;
    if (!widest)
        return operands[0].view;
    weft_view layout = *widest;
    for (int i = count - 1; i >= 0; i--) {
        const weft_view *view = &operands[i].view;
        if (is_constant_for(&operands[i], widest))
            continue;
        layout.type = view->type;
        for (int axis = 0; axis < view->rank; axis++)
            if (view->shape[axis] != 1)
                layout.shape[axis + layout.rank - view->rank] = view->shape[axis];
    }
    return layout;
}

bool is_kept_alpha(const struct call *call, const weft_view *layout, const struct point *point)
{
    if (!option_is(call, "keep_alpha", "true"))
        return false;
    int channels = axis_of(layout, 'C');
    return point->at[channels] == layout->shape[channels] - 1;
}

weft_border border_option(const struct call *call)
{
    static const char *const names[] = {"replicate", "constant", "reflect", "mirror", "wrap"};
    for (weft_border border = WEFT_REPLICATE; border <= WEFT_WRAP; border++)
        if (option_is(call, "border", names[border]))
            return border;
    return is_given(option(call, "value")) ? WEFT_CONSTANT : WEFT_REPLICATE;
}

bool bring_inside(int64_t *at, int64_t length, weft_border border)
{
    while (*at < 0 || *at >= length) {
        bool before = *at < 0;
        int64_t edge = before ? 0 : length - 1;
        if (border == WEFT_CONSTANT)
            return false;
        if (border == WEFT_REPLICATE || length == 1)
            *at = edge;
        else if (border == WEFT_WRAP)
            *at += before ? length : -length;
        else if (border == WEFT_MIRROR)
            *at = 2 * edge - *at;
        else
            *at = 2 * edge - *at + (before ? -1 : 1);
    }
    return true;
}
