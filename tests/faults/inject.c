/* Decides which of the product's calls goes wrong, and how. */
#include "tests/faults/inject.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

enum { MOST_HELD = 1 << 16 };

fault injected;
call_record *injected_record;
_Thread_local bool acting;

/* A list and not a count, since the product also frees what libraries allocated. */
static const void *held[MOST_HELD];
static pthread_mutex_t held_lock = PTHREAD_MUTEX_INITIALIZER;

void inject(fault plan, call_record *record) {
    injected = plan;
    injected_record = record;
}

bool call_fails(call_kind kind) {
    if (!(injected.kinds & kind) || acting)
        return false;
    long number = ++injected_record->calls;
    if (!injected.at || number < injected.at || (number > injected.at && !injected.lasting))
        return false;
    acting = true;
    if (injected.action)
        injected.action();
    acting = false;
    if (injected.error)
        errno = kind == ALLOCATE ? ENOMEM : injected.error;
    return injected.error;
}

void *hold(void *resource) {
    if (!injected_record || !resource)
        return resource;
    pthread_mutex_lock(&held_lock);
    if (injected_record->held == MOST_HELD)
        abort();
    held[injected_record->held++] = resource;
    pthread_mutex_unlock(&held_lock);
    return resource;
}

void give_back(const void *resource) {
    if (!injected_record || !resource)
        return;
    pthread_mutex_lock(&held_lock);
    long place = injected_record->held;
    while (place && held[place - 1] != resource)
        place--;
    if (place)
        held[place - 1] = held[--injected_record->held];
    pthread_mutex_unlock(&held_lock);
}
