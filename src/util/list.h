/* A list whose links are fields of the caller's structs. Each step takes O(1) time. */
#ifndef LW_UTIL_LIST_H
#define LW_UTIL_LIST_H

#include <stddef.h>

/* The links of a list form a cycle. */
typedef struct lw_list_link {
    struct lw_list_link *next, *previous;
} lw_list_link;

/* All zeros is an empty one. */
typedef struct {
    lw_list_link *first;
    size_t length;
} lw_list;

/* The struct of type T in which `pointer` is the address of `field`. */
#define LW_CONTAINER(pointer, T, field) ((T *)(void *)((char *)(pointer)-offsetof(T, field)))

/* These two serve a list that is just its first link, or NULL, and has no length. */
static inline void lw_cycle_append(lw_list_link **first, lw_list_link *link)
{
    if (!*first)
        *first = link->previous = link;
    lw_list_link *last = (*first)->previous;
    *link = (lw_list_link){*first, last};
    last->next = (*first)->previous = link;
}

static inline void lw_cycle_remove(lw_list_link **first, const lw_list_link *link)
{
    link->previous->next = link->next;
    link->next->previous = link->previous;
    if (*first == link)
        *first = link->next == link ? NULL : link->next;
}

static inline void lw_list_append(lw_list *list, lw_list_link *link)
{
    lw_cycle_append(&list->first, link);
    list->length++;
}

static inline void lw_list_remove(lw_list *list, const lw_list_link *link)
{
    lw_cycle_remove(&list->first, link);
    list->length--;
}

/* The link after this one, or NULL at the end. */
static inline lw_list_link *lw_list_after(const lw_list *list, const lw_list_link *link)
{
    return link->next == list->first ? NULL : link->next;
}

/* Make the first link of a list that is not empty its last, and return it. */
static inline lw_list_link *lw_list_rotate(lw_list *list)
{
    lw_list_link *first = list->first;
    list->first = first->next; /* NOLINT(clang-analyzer-core.NullDereference): it is not empty */
    return first;
}

#endif
