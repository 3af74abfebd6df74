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
        arithmetic_rules, multiply_add_rules, unary_rules,    logic_rules,
        conversion_rules, layout_rules,       alpha_rules,    lookup_rules,
        filter_rules,     image_rules,        color_rules,    video_rules,
        statistics_rules, histogram_rules,    parallel_rules, nullptr};
    const struct rule *rule = nullptr;
    for (int i = 0; families[i] && !rule; i++)
        rule = find_in(families[i], operation);
    return rule;
}

bool reference_knows(const char *operation)
{
    return find_rule(operation) != nullptr;
}

void reference_judge(const struct call *call, struct verdict *verdict)
{
    const struct rule *rule = find_rule(call->operation->name);
    if (!rule)
        give_up("the reference lacks %s", call->operation->name);
    rule->function(call, verdict);
}
