/* Random functions of elements. They are many, so long programs draw on one of each kind. */
#include "random/draft.h"

static void put_format(struct draft *draft, bool may_wrap)
{
    weft_type type = draft->layout.type;
    if (!is_complex(type) && chance(draft, 20)) {
        type = any_real_type(draft);
        put(draft, ", type=%s", weft_type_name(type));
    }
    put_narrowing(draft, type, may_wrap && !is_float(draft->layout.type) && !is_complex(type));
    if (!is_complex(type))
        put_keep_alpha(draft);
}

static bool takes_complex(const struct draft *draft)
{
    return writing(draft, "square") || writing(draft, "reciprocal") ||
           writing(draft, "conjugate") || writing(draft, "squared_magnitude") ||
           writing(draft, "phase");
}

static bool of_one(struct draft *draft)
{
    if ((is_complex(draft->layout.type) && !takes_complex(draft)) ||
        draft->layout.type == WEFT_BOOL)
        return false;
    put_format(draft, writing(draft, "square") || writing(draft, "sign") || writing(draft, "relu"));
    return true;
}

static bool of_two(struct draft *draft)
{
    if (is_complex(draft->layout.type) || draft->layout.type == WEFT_BOOL)
        return false;
    bool has_default =
        writing(draft, "leaky_relu") || writing(draft, "elu") || writing(draft, "celu");
    if (writing(draft, "power") && chance(draft, 40))
        put_one_of(draft, ", ", "-2 -1 0 1 2 3 5 0.5 2.2");
    else if (!has_default || chance(draft, 70))
        put_operand(draft, !writing(draft, "complex"));
    if (!writing(draft, "complex"))
        put_format(draft, false);
    return true;
}

const struct writer unary_writers[] = {{"sign", 0, of_one, true},
                                       {"round", 0, of_one, true},
                                       {"floor", 1, of_one, true},
                                       {"ceil", 0, of_one, true},
                                       {"trunc", 0, of_one, true},
                                       {"square", 1, of_one, true},
                                       {"reciprocal", 0, of_one, true},
                                       {"power", 1, of_two, true},
                                       {"conjugate", 0, of_one, true},
                                       {"squared_magnitude", 0, of_one, true},
                                       {"phase", 0, of_one, true},
                                       {"complex", 0, of_two, true},
                                       {"rsqrt", 0, of_one, true},
                                       {"cbrt", 0, of_one, true},
                                       {"exp", 1, of_one, true},
                                       {"expm1", 0, of_one, true},
                                       {"log", 1, of_one, true},
                                       {"log1p", 0, of_one, true},
                                       {"log10", 0, of_one, true},
                                       {"erf", 0, of_one, true},
                                       {"sin", 1, of_one, true},
                                       {"cos", 0, of_one, true},
                                       {"tan", 0, of_one, true},
                                       {"arcsin", 0, of_one, true},
                                       {"arccos", 0, of_one, true},
                                       {"arctan", 0, of_one, true},
                                       {"arctan2", 0, of_two, true},
                                       {"sinh", 0, of_one, true},
                                       {"cosh", 0, of_one, true},
                                       {"tanh", 0, of_one, true},
                                       {"arcsinh", 0, of_one, true},
                                       {"arccosh", 0, of_one, true},
                                       {"arctanh", 0, of_one, true},
                                       {"cauchy", 0, of_two, true},
                                       {"cauchy_derivative", 0, of_two, true},
                                       {"cauchy_second_derivative", 0, of_two, true},
                                       {"relu", 1, of_one, true},
                                       {"prelu", 0, of_two, true},
                                       {"leaky_relu", 0, of_two, true},
                                       {"elu", 0, of_two, true},
                                       {"celu", 0, of_two, true},
                                       {"gelu", 0, of_one, true},
                                       {"sigmoid", 1, of_one, true},
                                       {"silu", 0, of_one, true},
                                       {nullptr}};
