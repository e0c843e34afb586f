/* Building a line of text in a buffer of fixed size. What does not fit is left out. */
#ifndef LW_UTIL_TEXT_H
#define LW_UTIL_TEXT_H

#include <stddef.h>

typedef struct {
    char *start; /* always ends with a null character */
    size_t room;
} lw_text;

static inline lw_text lw_empty_text(char *start, size_t room)
{
    *start = '\0';
    return (lw_text){start, room};
}

__attribute__((format(printf, 2, 3))) void lw_add_text(lw_text text, const char *format, ...);

/* Add a name that comes from the program. Quotes, backslashes, control characters and bytes that
 * are not UTF-8 are written as in C. A name is cut after about `most` bytes. */
void lw_add_name(lw_text text, const char *name, size_t most);

#endif
