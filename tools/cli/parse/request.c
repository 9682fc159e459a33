/* The memory that a request owns, and where it may put what does not fit there. */
#include "tools/cli/parse/request.h"

#include <stdlib.h>

struct allocation {
    struct allocation *next;
    max_align_t room[];
};

void *request_allocate(request *asked, size_t size, problem *why) {
    struct allocation *made = malloc(sizeof *made + size);
    if (!made) {
        (void)FAIL_MEMORY(why);
        return NULL;
    }
    made->next = asked->allocations;
    asked->allocations = made;
    return made->room;
}

char *request_copy(request *asked, tseek_text text, problem *why) {
    char *copy = request_allocate(asked, text.size + 1, why);
    if (copy) {
        memcpy(copy, text.bytes, text.size);
        copy[text.size] = '\0';
    }
    return copy;
}

bool request_append(request *asked, tseek_strings *list, const char *item, problem *why) {
    enum { FIRST_CAPACITY = 8 };
    const char **items = (const char **)list->items;
    size_t count = list->count;
    if (!count || (count >= FIRST_CAPACITY && !(count & (count - 1)))) {
        items = request_allocate(asked, (count ? 2 * count : FIRST_CAPACITY) * sizeof *items, why);
        if (!items)
            return false;
        if (count)
            memcpy(items, list->items, count * sizeof *items);
    }
    items[count] = item;
    *list = (tseek_strings){items, count + 1};
    return true;
}

void request_release(request *asked) {
    while (asked->allocations) {
        struct allocation *next = asked->allocations->next;
        free(asked->allocations);
        asked->allocations = next;
    }
}

const char *temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/var/tmp";
}
