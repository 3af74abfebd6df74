/* The nearest valid name to a wrong one. */
#include <string.h>

#include "base/sizes.h"
#include "text/parser.h"

enum { LONGEST_COMPARED = 48, SHORTEST_PREFIX = 3 };

/* Insertions, deletions, changes and swaps of neighbours, ignoring letter case. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int64_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            char x = text_lower(a[i - 1]), y = text_lower(b[j - 1]);
            cost[i][j] =
                smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + (x != y));
            if (i > 1 && j > 1 && x == text_lower(b[j - 2]) && y == text_lower(a[i - 2]))
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return (int)cost[a_length][b_length];
}

void weft_spelling_offer(weft_spelling *spelling, const char *name)
{
    size_t length = strnlen(name, LONGEST_COMPARED + 1);
    if (length > LONGEST_COMPARED || spelling->length > LONGEST_COMPARED)
        return;
    int wrong_length = (int)spelling->length, name_length = (int)length;
    int distance = edit_distance(spelling->wrong, wrong_length, name, name_length);
    int shorter = (int)smaller(wrong_length, name_length);
    bool one_starts_the_other =
        shorter >= SHORTEST_PREFIX && edit_distance(spelling->wrong, shorter, name, shorter) == 0;
    bool close = one_starts_the_other || (distance <= (wrong_length + 2) / 3 && distance < shorter);
    if (close && (!spelling->nearest || distance < spelling->distance)) {
        spelling->nearest = name;
        spelling->distance = distance;
    }
}
