/* Lists mappings, and puts zeros in the place of pages that are gone: see lost_pages.h. */
#include "engine/base/files/lost_pages.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

/* The handler may take the lock: the signal comes from reading a mapped file, which no thread does
 * while it holds the lock. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ts_guarded_mapping list = {.previous = &list, .next = &list};
static atomic_size_t page_size; /* 0 until mappings are listed */

static void lock_list(void) {
    pthread_mutex_lock(&lock);
}

static void unlock_list(void) {
    pthread_mutex_unlock(&lock);
}

void ts_lost_pages_enable(void) {
    /* A child must not inherit the lock from a thread that it does not have. */
    if (!page_size && !atomic_exchange(&page_size, (size_t)sysconf(_SC_PAGESIZE)))
        pthread_atfork(lock_list, unlock_list, unlock_list);
}

void ts_guard_mapping(ts_guarded_mapping *guarded, const ts_mapping *mapping, const char *shown) {
    if (!page_size)
        return;
    guarded->mapping = mapping;
    guarded->shown = shown;
    lock_list();
    guarded->previous = &list;
    guarded->next = list.next;
    list.next->previous = guarded;
    list.next = guarded;
    unlock_list();
}

void ts_guarded_mapping_release(ts_guarded_mapping *guarded) {
    if (!guarded->mapping)
        return;
    lock_list();
    guarded->previous->next = guarded->next;
    guarded->next->previous = guarded->previous;
    unlock_list();
}

/* The loss is recorded first, so that whoever reads a zero of these will learn of it. */
static bool replace_from(ts_guarded_mapping *guarded, size_t offset) {
    ts_residency_note_loss(guarded->mapping->residency, guarded->shown);
    offset -= offset % page_size;
    return mmap((void *)(guarded->mapping->bytes + offset), guarded->mapping->size - offset,
                PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED;
}

bool ts_lost_pages_replace(const void *address) {
    bool is_replaced = false;
    lock_list();
    for (ts_guarded_mapping *guarded = list.next; guarded != &list; guarded = guarded->next) {
        size_t offset = (uintptr_t)address - (uintptr_t)guarded->mapping->bytes;
        if (offset < guarded->mapping->size)
            is_replaced = replace_from(guarded, offset);
    }
    unlock_list();
    return is_replaced;
}

tseek_status ts_lost_pages_check(const ts_residency *residency, tseek_error *error) {
    const char *lost = ts_residency_lost_file(residency);
    return lost ? ts_fail_file(error, TSEEK_E_CHANGED, lost,
                               "it was cut short while it was being read, or its disk failed; "
                               "try again once it is complete")
                : TSEEK_OK;
}
