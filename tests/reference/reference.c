#include <string.h>

#include "reference/judge.h"
#include "support/require.h"

static const struct rule *find_in(const struct rule *rules, const char *operation)
{
    for (; rules->operation; rules++)
        if (strcmp(rules->operation, operation) == 0)
            return rules;
    return nullptr;
}

static const struct rule *find_rule(const char *operation)
{
    static const struct rule *const families[] = {
        arithmetic_rules, logic_rules, layout_rules,     alpha_rules,    filter_rules,
        image_rules,      color_rules, statistics_rules, parallel_rules, nullptr};
    const struct rule *rule = nullptr;
    for (int i = 0; families[i] && !rule; i++)
        rule = find_in(families[i], operation);
    return rule;
}

bool reference_knows(const char *operation)
{
    return find_rule(operation) != nullptr;
}

bool reference_depends_on_order(const char *operation, weft_type operand, weft_type result)
{
    bool sums = strcmp(operation, "sum") == 0 || strcmp(operation, "cumsum") == 0 ||
                strcmp(operation, "mean") == 0;
    bool squares = strcmp(operation, "std") == 0 || strncmp(operation, "norm_", 5) == 0 ||
                   strcmp(operation, "norm") == 0;
    bool exact_operand = !is_float(operand) && weft_type_size(operand) <= 2;
    return (sums || squares) && (is_float(operand) || (is_float(result) && !exact_operand));
}

void reference_judge(const struct call *call, struct verdict *verdict)
{
    const struct rule *rule = find_rule(call->operation->name);
    if (!rule)
        give_up("the reference lacks %s", call->operation->name);
    rule->function(call, verdict);
}
