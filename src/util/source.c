/* elfutils' libdw reads the files. It is loaded when a place is first named, so a job that names
 * none does not pay for it, and a compute node need not have it. The loader alone knows only the
 * functions that a library exports.
 */
#define _GNU_SOURCE
#include "util/source.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static int ask_loader(lw_caller caller, lw_source *found)
{
    const lw_module *m = caller.module;
    const uintptr_t address = m->base + caller.offset;
    Dl_info info = {0};
    if (address >= m->start && address < m->end)
        dladdr((void *)address, &info); /* NOLINT(performance-no-int-to-ptr) */
    *found = (lw_source){info.dli_sname ? strdup(info.dli_sname) : NULL, NULL, 0};
    return 1;
}

#ifdef LW_HAS_LIBDW
#include <dwarf.h>
#include <elfutils/libdwfl.h>

/* clang-format off */
#define FUNCTIONS(F) \
    F(dwfl_begin) F(dwfl_report_elf) F(dwfl_report_end) F(dwfl_build_id_find_debuginfo) \
    F(dwfl_module_addrname) F(dwfl_module_nextcu) F(dwarf_haspc) F(dwarf_getsrc_die) \
    F(dwarf_linesrc) F(dwarf_lineno) F(dwarf_getscopes) F(dwarf_getscopes_die) F(dwarf_tag) \
    F(dwarf_attr_integrate) F(dwarf_formstring) F(dwarf_formudata) F(dwarf_getsrcfiles) \
    F(dwarf_filesrc)
#define DECLARE(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
#define LOAD(name) is_loaded = is_loaded && (*(void **)&dw.name = dlsym(library, #name));
/* clang-format on */

static struct {
    FUNCTIONS(DECLARE)
} dw;

static bool load_libdw(void)
{
    static bool has_tried, is_loaded;
    if (!has_tried) {
        void *library = dlopen("libdw.so.1", RTLD_LAZY | RTLD_LOCAL);
        is_loaded = library;
        FUNCTIONS(LOAD)
    }
    has_tried = true;
    return is_loaded;
}

/* Separate debug information is found by the build id. libdw's usual search may ask a server. */
static Dwfl_Module *open_module(lw_module *module)
{
    static Dwfl_Callbacks callbacks;
    if (module->session || !load_libdw())
        return module->symbols;
    callbacks.find_debuginfo = dw.dwfl_build_id_find_debuginfo;
    module->session = dw.dwfl_begin(&callbacks);
    module->symbols = dw.dwfl_report_elf(module->session, module->name, module->path, -1, 0, true);
    dw.dwfl_report_end(module->session, NULL, NULL);
    return module->symbols;
}

/* Only the linkage name of a C++ function has its class and namespace. */
static const char *name_of(Dwarf_Die *function)
{
    Dwarf_Attribute a;
    const char *linked =
        dw.dwarf_formstring(dw.dwarf_attr_integrate(function, DW_AT_linkage_name, &a));
    return linked && strncmp(linked, "_Z", 2) == 0
               ? linked
               : dw.dwarf_formstring(dw.dwarf_attr_integrate(function, DW_AT_name, &a));
}

static lw_source call_of_inlined(Dwarf_Die *unit, Dwarf_Die *inlined)
{
    Dwarf_Attribute a;
    Dwarf_Files *files = NULL;
    Dwarf_Word file = 0;
    Dwarf_Word line = 0;
    dw.dwarf_getsrcfiles(unit, &files, NULL);
    dw.dwarf_formudata(dw.dwarf_attr_integrate(inlined, DW_AT_call_file, &a), &file);
    dw.dwarf_formudata(dw.dwarf_attr_integrate(inlined, DW_AT_call_line, &a), &line);
    return (lw_source){NULL, dw.dwarf_filesrc(files, file, NULL, NULL), (int)line};
}

/* found[0] has its line already. The first search gives the innermost scope, and the second the
 * functions that this was inlined into. */
static int name_functions(Dwarf_Die *unit, Dwarf_Addr address, lw_source found[], int most)
{
    Dwarf_Die *innermost = NULL;
    Dwarf_Die *scopes = NULL;
    const int depth = dw.dwarf_getscopes(unit, address, &innermost) > 0
                          ? dw.dwarf_getscopes_die(innermost, &scopes)
                          : 0;
    int count = 1;
    for (int i = 0; i < depth; i++) {
        const int tag = dw.dwarf_tag(&scopes[i]);
        if (tag != DW_TAG_subprogram && tag != DW_TAG_inlined_subroutine)
            continue;
        found[count - 1].function = name_of(&scopes[i]);
        if (tag == DW_TAG_subprogram || count == most)
            break;
        found[count++] = call_of_inlined(unit, &scopes[i]);
    }
    free(innermost);
    free(scopes);
    return count;
}

/* Clang writes no table from addresses to units, so each unit is asked. */
int lw_find_source(lw_caller caller, lw_source found[], int most)
{
    Dwfl_Module *module = open_module(caller.module);
    if (!module)
        return ask_loader(caller, found);
    *found = (lw_source){dw.dwfl_module_addrname(module, caller.offset), NULL, 0};
    Dwarf_Addr bias = 0;
    for (Dwarf_Die *unit = NULL; (unit = dw.dwfl_module_nextcu(module, unit, &bias));) {
        const Dwarf_Addr address = caller.offset - bias;
        if (dw.dwarf_haspc(unit, address) <= 0)
            continue;
        Dwarf_Line *line = dw.dwarf_getsrc_die(unit, address);
        found->file = dw.dwarf_linesrc(line, NULL, NULL);
        dw.dwarf_lineno(line, &found->line);
        return name_functions(unit, address, found, most);
    }
    return 1;
}
#else
int lw_find_source(lw_caller caller, lw_source found[], int most)
{
    (void)most;
    return ask_loader(caller, found);
}
#endif
