#include "tools/cli/parse/suggest.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 31 };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours, in any letter case. */
static size_t edit_distance(tseek_text typed, tseek_text word) {
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= typed.size; i++) {
        for (size_t j = 0; j <= word.size; j++) {
            size_t best = i + j;
            if (i && j) {
                bool differ = tolower((uint8_t)typed.bytes[i - 1]) != word.bytes[j - 1];
                best =
                    least(cost[i - 1][j - 1] + differ, 1 + least(cost[i - 1][j], cost[i][j - 1]));
            }
            if (i > 1 && j > 1 && typed.bytes[i - 1] == word.bytes[j - 2] &&
                typed.bytes[i - 2] == word.bytes[j - 1])
                best = least(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[typed.size][word.size];
}

void suggestion_consider(suggestion *guess, const char *candidate) {
    tseek_text typed = guess->typed, word = {candidate, strlen(candidate)};
    if (typed.size < 2 || typed.size > LONGEST_WORD || word.size > LONGEST_WORD)
        return;
    size_t distance = edit_distance(typed, word);
    bool one_opens_other = memcmp(typed.bytes, word.bytes, least(typed.size, word.size)) == 0;
    if (distance > (typed.size + 1) / 3 && !one_opens_other)
        return;
    if (!guess->nearest || distance < guess->distance) {
        guess->nearest = candidate;
        guess->distance = distance;
    }
}
