/* Finds each module's symbols, and turns an address into a name. */
#include "formats/perf/modules.h"

#include "engine/base/symbols/demangle.h"
#include "engine/base/symbols/named_file.h"
#include "engine/base/symbols/text_maps.h"
#include "engine/base/text.h"

void ts_perf_open_modules(perf_modules *modules, ts_scan *scan) {
    const char *folder = ts_scan_spill_folder(scan), *symfs = ts_scan_option(scan, "symfs");
    const char *home = getenv("HOME");
    size_t memory = ts_scan_memory(scan);
    *modules = (perf_modules){.scan = scan,
                              .keys = ts_dictionary_make(folder, memory / 32),
                              .paths_with_ids = ts_dictionary_make(folder, memory / 32),
                              .symbols = ts_store_make(folder, memory / 4),
                              .folders = {symfs ? symfs : "", symfs                  ? symfs
                                                              : home && *home == '/' ? home
                                                                                     : NULL}};
    pthread_mutex_init(&modules->lock, NULL);
}

void ts_perf_close_modules(perf_modules *modules) {
    for (size_t i = 0; i < modules->list.count; i++)
        ts_binary_release(&modules->list.items[i].files);
    free(modules->list.items);
    free(modules->ids.items);
    ts_dictionary_release(&modules->keys);
    ts_dictionary_release(&modules->paths_with_ids);
    ts_arena_release(&modules->texts);
    ts_store_release(&modules->symbols);
    ts_buffer_release(&modules->kallsyms);
    ts_buffer_release(&modules->kallsyms_path);
    ts_buffer_release(&modules->scratch);
    ts_buffer_release(&modules->demangled);
    pthread_mutex_destroy(&modules->lock);
}

tseek_status ts_perf_add_module(perf_modules *modules, perf_module wanted, tseek_text path,
                                uint32_t *module, tseek_error *error) {
    ts_buffer *key = &modules->scratch;
    key->size = 0;
    ts_put_byte(key, (uint8_t)wanted.kind);
    ts_put_varint(key, wanted.reference);
    ts_put_text(key, (tseek_text){(const char *)wanted.id.bytes, wanted.id.size});
    ts_put_text(key, path);
    TS_TRY(ts_buffer_status(key, error));
    TS_TRY(ts_dictionary_add(&modules->keys, ts_buffer_text(key), module, error));
    if (*module < modules->list.count)
        return TSEEK_OK;
    wanted.path = ts_arena_copy(&modules->texts, path);
    return wanted.path && TS_PUSH(&modules->list, wanted) ? TSEEK_OK : ts_fail_memory(error);
}

tseek_status ts_perf_add_build_id(perf_modules *modules, tseek_text path, ts_build_id id,
                                  tseek_error *error) {
    uint32_t position;
    TS_TRY(ts_dictionary_add(&modules->paths_with_ids, path, &position, error));
    bool is_kept = position < modules->ids.count || TS_PUSH(&modules->ids, id);
    return is_kept ? TSEEK_OK : ts_fail_memory(error);
}

/* ---- Reading a module ---- */

static tseek_status settle_id(perf_modules *modules, perf_module *module, tseek_error *error) {
    const char *path = module->kind == PERF_KERNEL ? PERF_KERNEL_NAME : module->path;
    uint32_t position;
    TS_TRY(ts_dictionary_find(&modules->paths_with_ids, ts_text_of(path), &position, error));
    if (!module->id.size && position != TS_NONE)
        module->id = modules->ids.items[position];
    return TSEEK_OK;
}

static tseek_status read_running_kernel(perf_modules *modules, const ts_build_id *id,
                                        tseek_error *error) {
    /* The notes hold the id as they do in any ELF file. */
    ts_buffer notes = {0};
    tseek_status status = ts_read_if_regular("/sys/kernel/notes", &notes, error);
    bool is_running = id->size && notes.size && memmem(notes.data, notes.size, id->bytes, id->size);
    ts_buffer_release(&notes);
    if (status < 0 || !is_running)
        return status;
    return ts_read_if_regular("/proc/kallsyms", &modules->kallsyms, error);
}

static tseek_status seek_kallsyms(perf_modules *modules, tseek_error *error) {
    if (modules->has_sought_kallsyms)
        return TSEEK_OK;
    modules->has_sought_kallsyms = true;
    perf_module none = {.kind = PERF_KERNEL}, *kernel = &none;
    for (size_t i = modules->list.count; i > 0; i--)
        if (modules->list.items[i - 1].kind == PERF_KERNEL)
            kernel = &modules->list.items[i - 1];
    TS_TRY(settle_id(modules, kernel, error));
    const char *given = ts_scan_option(modules->scan, "kallsyms");
    ts_buffer *path = &modules->kallsyms_path;
    if (given)
        ts_put(path, given, strlen(given) + 1);
    else
        ts_put_cache_path(path, modules->folders, &kernel->id, "kallsyms");
    TS_TRY(ts_buffer_status(path, error));
    if (path->size)
        TS_TRY(ts_read_if_regular((const char *)path->data, &modules->kallsyms, error));
    if (!given && !modules->kallsyms.size && !*modules->folders.root)
        TS_TRY(read_running_kernel(modules, &kernel->id, error));
    if (kernel->reference) {
        tseek_text symbol = ts_text_of(kernel->path + strlen(PERF_KERNEL_NAME));
        uint64_t address = ts_kallsyms_address_of(ts_buffer_text(&modules->kallsyms), symbol);
        modules->kernel_has_moved = address && address != kernel->reference;
    }
    return TSEEK_OK;
}

static tseek_status make_table(perf_modules *modules, perf_module *module, ts_symbol_ranges *ranges,
                               bool has_all, tseek_error *error) {
    if (ranges->count)
        module->files.state = TS_BINARY_FOUND;
    tseek_status status =
        has_all ? ts_symbol_table_make(&modules->symbols, ranges, &module->files.symbols, error)
                : ts_fail_memory(error);
    free(ranges->items);
    return status;
}

static tseek_status read_kernel(perf_modules *modules, perf_module *module, tseek_text name,
                                tseek_error *error) {
    TS_TRY(seek_kallsyms(modules, error));
    tseek_text file = ts_buffer_text(&modules->kallsyms);
    if (module->kind == PERF_KERNEL) {
        tseek_text symbol = ts_text_of(module->path + strlen(PERF_KERNEL_NAME));
        uint64_t address = ts_kallsyms_address_of(file, symbol);
        module->shift = address && module->reference ? address - module->reference : 0;
        name.size = 0;
    } else if (modules->kernel_has_moved) {
        return TSEEK_OK; /* the list is of another boot, in which modules lay elsewhere */
    }
    ts_symbol_ranges ranges = {0};
    return make_table(modules, module, &ranges, ts_read_kallsyms(file, name, &ranges), error);
}

static tseek_status read_jit_map(perf_modules *modules, perf_module *module, tseek_error *error) {
    ts_buffer *path = &module->files.tried, file = {0};
    ts_put_format(path, "%s%s", modules->folders.root, module->path);
    ts_put_byte(path, '\0');
    TS_TRY(ts_buffer_status(path, error));
    tseek_status status = ts_read_if_regular((const char *)path->data, &file, error);
    ts_symbol_ranges ranges = {0};
    if (status == TSEEK_OK)
        status = make_table(modules, module, &ranges,
                            ts_read_jit_map(ts_buffer_text(&file), &ranges), error);
    ts_buffer_release(&file);
    return status;
}

/* Fills `name` with the module's name in brackets, and gives its name as a category. */
static tseek_text put_name(ts_buffer *name, const perf_module *module) {
    bool is_kernel = module->kind == PERF_KERNEL || module->kind == PERF_KERNEL_SYMBOL;
    const char *path = is_kernel ? PERF_KERNEL_NAME : module->path, *slash = strrchr(path, '/');
    const char *base = slash && *path != '[' ? slash + 1 : path;
    const char *suffix = module->kind == PERF_KERNEL_MODULE ? strstr(base, ".ko") : NULL;
    int size = (int)(suffix ? (size_t)(suffix - base) : strlen(base));
    name->size = 0;
    ts_put_format(name, *base == '[' ? "%.*s" : "[%.*s]", size, base);
    for (size_t i = 0; suffix && i < name->size; i++)
        name->data[i] = name->data[i] == '-' ? '_' : name->data[i];
    return suffix ? ts_buffer_text(name) : ts_text_of(base);
}

static tseek_status read_module(perf_modules *modules, ts_reading *reading, perf_module *module) {
    if (module->is_read)
        return TSEEK_OK;
    module->is_read = true;
    tseek_error *error = reading->error;
    tseek_text name = put_name(&modules->scratch, module);
    TS_TRY(ts_buffer_status(&modules->scratch, error));
    TS_TRY(ts_name(reading, name, &module->name));
    TS_TRY(ts_name(reading, ts_buffer_text(&modules->scratch), &module->frame_name));
    if (module->kind == PERF_KERNEL || module->kind == PERF_KERNEL_MODULE)
        return read_kernel(modules, module, name, error);
    if (module->kind == PERF_JIT_MAP)
        return read_jit_map(modules, module, error);
    if (module->kind == PERF_KERNEL_SYMBOL)
        return TSEEK_OK;
    TS_TRY(settle_id(modules, module, error));
    /* Memory with no file behind it has a path such as //anon. */
    const char *path = strncmp(module->path, "//", 2) == 0 ? "" : module->path;
    return ts_binary_find(&module->files, modules->folders, path, &module->id, &modules->symbols,
                          error);
}

/* ---- Naming an address ---- */

static bool address_in_symbols(const perf_module *module, const perf_change *mapping,
                               uint64_t address, uint64_t *own) {
    *own = address + module->shift;
    uint64_t offset = address - mapping->start + mapping->file_offset;
    return module->kind != PERF_BINARY || ts_elf_address_of(&module->files.segments, offset, own);
}

static tseek_status locate(perf_modules *modules, ts_reading *reading, const perf_change *mapping,
                           uint64_t address, perf_location *location) {
    static const perf_warning causes[] = {[TS_BINARY_MISSING] = PERF_NO_FILE,
                                          [TS_BINARY_OF_OTHER_BUILD] = PERF_OTHER_BUILD,
                                          [TS_BINARY_FOUND] = PERF_NO_SYMBOL};
    perf_module *module = &modules->list.items[mapping->module];
    TS_TRY(read_module(modules, reading, module));
    *location = (perf_location){module->frame_name, module->name, mapping->module, PERF_NO_WARNING};
    if (module->kind == PERF_KERNEL_SYMBOL)
        return ts_name(reading, ts_text_of(module->path), &location->name);
    ts_buffer *symbol = &modules->scratch, *plain = &modules->demangled;
    symbol->size = plain->size = 0;
    if (address_in_symbols(module, mapping, address, &address))
        TS_TRY(ts_symbol_table_find(&modules->symbols, module->files.symbols, address, symbol,
                                    reading->error));
    tseek_text name = ts_buffer_text(symbol);
    if (!name.size) {
        location->why_unnamed = causes[module->files.state];
        return TSEEK_OK;
    }
    if (module->kind == PERF_BINARY) {
        tseek_text mangled = ts_text_before(name, '@'), version = ts_text_after(name, mangled.size);
        ts_put_demangled(plain, mangled);
        ts_put(plain, version.bytes, version.size);
        TS_TRY(ts_buffer_status(plain, reading->error));
        name = (tseek_text){ts_buffer_text(plain).bytes, TS_MIN(plain->size, TS_MAX_NAME_BYTES)};
    }
    return ts_name(reading, name, &location->name);
}

tseek_status ts_perf_locate(perf_modules *modules, ts_reading *reading, const perf_change *mapping,
                            uint64_t address, perf_location *location) {
    if (!mapping) {
        uint32_t name = TS_NONE;
        tseek_status status = ts_name(reading, ts_text_of("[unknown]"), &name);
        *location = (perf_location){name, name, TS_NONE, PERF_NO_MAPPING};
        return status;
    }
    pthread_mutex_lock(&modules->lock);
    tseek_status status = locate(modules, reading, mapping, address, location);
    pthread_mutex_unlock(&modules->lock);
    return status;
}

tseek_status ts_perf_find_binary(perf_modules *modules, ts_reading *reading,
                                 const perf_change *mapping, uint64_t address,
                                 const ts_binary **binary, uint64_t *bias) {
    *binary = NULL;
    if (!mapping)
        return TSEEK_OK;
    perf_module *module = &modules->list.items[mapping->module];
    pthread_mutex_lock(&modules->lock);
    tseek_status status = read_module(modules, reading, module);
    pthread_mutex_unlock(&modules->lock);
    uint64_t own;
    if (module->files.path && address_in_symbols(module, mapping, address, &own)) {
        *binary = &module->files;
        *bias = address - own;
    }
    return status;
}
