#include "util/text.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

void lw_add_text(lw_text text, const char *format, ...)
{
    const size_t used = strlen(text.start);
    va_list values;
    va_start(values, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it has just been started */
    vsnprintf(text.start + used, text.room - used, format, values);
    va_end(values);
}

/* The bytes of a character that can be printed as it is, or 0. */
static int printable_length(const unsigned char *c)
{
    if (*c < 0x80)
        return *c >= ' ' && *c != 0x7f;
    const int length = *c < 0xc2 || *c > 0xf4 ? 0 : 2 + (*c >= 0xe0) + (*c >= 0xf0);
    unsigned code = *c & 0x7fU >> length;
    for (int i = 1; i < length; i++) {
        if ((c[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (c[i] & 0x3fU);
    }
    static const unsigned least[] = {0, 0, 0xa0, 0x800, 0x10000};
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    /* These end a line, or turn the direction of the text that follows. */
    const bool is_layout = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return code >= least[length] && code <= 0x10ffff && !is_surrogate && !is_layout ? length : 0;
}

void lw_add_name(lw_text text, const char *name, size_t most)
{
    const char *c = name;
    while (*c && (size_t)(c - name) < most) {
        const int length = printable_length((const unsigned char *)c);
        if (length > 0)
            lw_add_text(text, "%s%.*s", *c == '"' || *c == '\\' ? "\\" : "", length, c);
        else
            lw_add_text(text, "\\x%02x", (unsigned char)*c);
        c += length > 0 ? length : 1;
    }
    if (*c)
        lw_add_text(text, "...");
}
