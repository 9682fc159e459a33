/* The module's functions. Handles are capsules, and the library keeps a trace for its results, so
 * they may be collected in any order. The package gives a result to one reader only. */
#include "native.h"

#include "engine/answers/lost_rows.h"

/* As the Arrow C stream interface fixes it. */
struct ArrowArrayStream {
    void (*readers[3])(void);
    void (*release)(struct ArrowArrayStream *);
    void *private_data;
};

static const char TRACE[] = "traceseek.trace", RESULT[] = "traceseek.result",
                  STREAM[] = "arrow_array_stream";

#define WITHOUT_GIL(call)                                                                          \
    do {                                                                                           \
        PyThreadState *thread_ = PyEval_SaveThread();                                              \
        (call);                                                                                    \
        PyEval_RestoreThread(thread_);                                                             \
    } while (0)

const tseek_trace *trace_in(PyObject *handle) {
    return PyCapsule_GetPointer(handle, TRACE);
}

static void close_trace(PyObject *capsule) {
    tseek_close(PyCapsule_GetPointer(capsule, TRACE));
}

static void close_result(PyObject *capsule) {
    tseek_result_close(PyCapsule_GetPointer(capsule, RESULT));
}

static void release_stream(struct ArrowArrayStream *stream) {
    if (stream->release)
        stream->release(stream);
    free(stream);
}

static void close_stream(PyObject *capsule) {
    release_stream(PyCapsule_GetPointer(capsule, STREAM));
}

static bool keep_building(void *context, const char *path, uint64_t done, uint64_t total) {
    (void)context;
    report_progress("indexing ", path, done, total);
    return !interrupted();
}

static void report_task(void *context, const char *task, uint64_t done, uint64_t total) {
    (void)context;
    report_progress("", task, done, total);
}

static bool stop_answering(void *context) {
    (void)context;
    return interrupted();
}

static PyObject *open_traces(PyObject *module, PyObject *arguments) {
    (void)module;
    tseek_options options = {.size = sizeof options, .progress = keep_building};
    tseek_strings paths = {0};
    tseek_trace *trace = NULL;
    PyObject *capsule = NULL;
    if (PyArg_ParseTuple(arguments, "O&IIKO&O&O&", to_strings, &paths, &options.flags,
                         &options.threads, &options.memory, to_string, &options.index_dir,
                         to_string, &options.reader, to_strings, &options.reader_options)) {
        tseek_status status;
        tseek_error *error;
        catch_bus_errors();
        WITHOUT_GIL(status = tseek_open(paths.items, paths.count, &options, &trace, &error));
        if (!succeeded(status, error) || !(capsule = PyCapsule_New(trace, TRACE, close_trace)))
            tseek_close(trace);
    }
    free((void *)paths.items);
    free((void *)options.reader_options.items);
    return capsule;
}

static PyObject *catch_up(PyObject *module, PyObject *handle) {
    (void)module;
    const tseek_trace *trace = trace_in(handle);
    if (!trace)
        return NULL;
    tseek_status status;
    tseek_trace *newer;
    tseek_error *error;
    PyObject *capsule = NULL;
    catch_bus_errors(); /* every question begins here */
    WITHOUT_GIL(status = tseek_catch_up(trace, keep_building, NULL, &newer, &error));
    if (succeeded(status, error))
        capsule = newer ? PyCapsule_New(newer, TRACE, close_trace) : Py_NewRef(Py_None);
    if (!capsule)
        tseek_close(newer);
    return capsule;
}

static PyObject *ask_query(PyObject *handle, int question, const tseek_query *query) {
    const tseek_trace *trace = trace_in(handle);
    if (!trace)
        return NULL;
    tseek_status status;
    tseek_result *result;
    tseek_error *error;
    PyObject *capsule = NULL;
    WITHOUT_GIL(status = tseek_ask(trace, (tseek_question)question, query, &result, &error));
    if (!succeeded(status, error) || !(capsule = PyCapsule_New(result, RESULT, close_result)))
        tseek_result_close(result);
    return capsule;
}

static PyObject *ask(PyObject *module, PyObject *arguments) {
    (void)module;
    tseek_query query = {
        .size = sizeof query, .cancelled = stop_answering, .progress = report_task};
    PyObject *handle, *given, *capsule = NULL;
    int question;
    if (PyArg_ParseTuple(arguments, "OiO", &handle, &question, &given) &&
        read_query(given, &query)) {
        query.flags |= TSEEK_QUERY_EXPLAIN_EMPTY;
        capsule = ask_query(handle, question, &query);
    }
    release_query(&query);
    return capsule;
}

static PyObject *summary(PyObject *module, PyObject *arguments) {
    (void)module;
    const tseek_query callbacks = {.cancelled = stop_answering, .progress = report_task};
    tseek_options options = {0};
    tseek_strings paths = {0};
    PyObject *handle, *text = NULL;
    if (PyArg_ParseTuple(arguments, "OO&IIKO&O&O&", &handle, to_strings, &paths, &options.flags,
                         &options.threads, &options.memory, to_string, &options.index_dir,
                         to_string, &options.reader, to_strings, &options.reader_options) &&
        trace_in(handle))
        text = summarise(trace_in(handle), paths, &options, &callbacks);
    free((void *)paths.items);
    free((void *)options.reader_options.items);
    return text;
}

static PyObject *ask_again(PyObject *module, PyObject *arguments) {
    (void)module;
    tseek_query query = {
        .size = sizeof query, .cancelled = stop_answering, .progress = report_task};
    PyObject *handle;
    if (!PyArg_ParseTuple(arguments, "O(Li)(Li)L(Li)(Li)K", &handle, &query.from.ns,
                          &query.from.anchor, &query.to.ns, &query.to.anchor, &query.length,
                          &query.after.ns, &query.after.anchor, &query.before.ns,
                          &query.before.anchor, &query.limit))
        return NULL;
    tseek_result *result = PyCapsule_GetPointer(handle, RESULT);
    if (!result)
        return NULL;
    tseek_status status;
    tseek_error *error;
    WITHOUT_GIL(status = tseek_ask_again(result, &query, &error));
    return succeeded(status, error) ? Py_NewRef(Py_None) : NULL;
}

static const char *note_at(const void *result, size_t position) {
    return tseek_note(result, position);
}

static const char *trace_note_at(const void *trace, size_t position) {
    return tseek_trace_note(trace, position);
}

static const char *column_name_at(const void *result, size_t position) {
    const tseek_column *column = tseek_column_at(result, position);
    return column ? column->name : NULL;
}

static PyObject *list_lines(const void *owner, const char *(*line_at)(const void *, size_t)) {
    PyObject *list = owner ? PyList_New(0) : NULL;
    const char *line;
    for (size_t i = 0; list && (line = line_at(owner, i)); i++)
        if (!append_new(list, PyBytes_FromString(line)))
            Py_CLEAR(list);
    return list;
}

static PyObject *warnings(PyObject *module, PyObject *handle) {
    (void)module;
    const tseek_trace *trace = trace_in(handle);
    PyObject *list = trace ? PyList_New(0) : NULL;
    const char *text;
    for (size_t i = 0; list && (text = tseek_warning(trace, i)); i++)
        if (!append_new(list, Py_BuildValue("yi", text, tseek_warning_is_damage(trace, i))))
            Py_CLEAR(list);
    return list;
}

static PyObject *trace_notes(PyObject *module, PyObject *handle) {
    (void)module;
    return list_lines(trace_in(handle), trace_note_at);
}

static PyObject *notes(PyObject *module, PyObject *handle) {
    (void)module;
    return list_lines(PyCapsule_GetPointer(handle, RESULT), note_at);
}

static PyObject *regressions(PyObject *module, PyObject *handle) {
    (void)module;
    const tseek_result *result = PyCapsule_GetPointer(handle, RESULT);
    if (!result)
        return NULL;
    tseek_stats stats = {.size = sizeof stats};
    tseek_result_stats(result, &stats);
    return PyLong_FromUnsignedLongLong(stats.regressions);
}

static PyObject *columns(PyObject *module, PyObject *handle) {
    (void)module;
    return list_lines(PyCapsule_GetPointer(handle, RESULT), column_name_at);
}

static PyObject *next_rows(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *handle, *load_json;
    tseek_result *result = PyArg_ParseTuple(arguments, "OO", &handle, &load_json)
                               ? PyCapsule_GetPointer(handle, RESULT)
                               : NULL;
    if (!result)
        return NULL;
    tseek_status status;
    tseek_error *error;
    size_t rows;
    WITHOUT_GIL(status = tseek_next(result, &rows, &error));
    if (!succeeded(status, error) || PyErr_CheckSignals() < 0)
        return NULL;
    PyObject *list = make_rows(result, rows, load_json);
    if ((status = ts_check_copied_rows(result, &error)) < 0) {
        Py_CLEAR(list);
        PyErr_Clear(); /* zeros are no JSON */
        succeeded(status, error);
    }
    return list;
}

static tseek_status write_rows(tseek_result *slice, tseek_output *output, tseek_error **error) {
    const tseek_column *json = tseek_column_named(slice, "json");
    tseek_status status;
    for (size_t rows; (status = tseek_next(slice, &rows, error)) == TSEEK_OK;) {
        const tseek_text *pieces = json->values;
        for (size_t row = 0; row < rows && status == TSEEK_OK; row++)
            status = tseek_output_write(output, pieces[row].bytes, pieces[row].size, error);
        if (status < 0 || (status = ts_check_copied_rows(slice, error)) < 0)
            return status;
        if (interrupted())
            return TSEEK_E_CANCELLED;
    }
    return status < 0 ? status : tseek_output_commit(output, error);
}

static tseek_status write_slice(const tseek_trace *trace, tseek_result *slice, const char *path,
                                bool force, tseek_error **error) {
    tseek_output *output;
    uint32_t flags = TSEEK_OUTPUT_SLICE | (force ? TSEEK_OUTPUT_FORCE : 0);
    tseek_status status = tseek_output_open(path, flags, NULL, &output, error);
    if (status == TSEEK_OK)
        status = tseek_output_check(output, trace, error);
    if (status == TSEEK_OK)
        status = write_rows(slice, output, error);
    tseek_output_close(output);
    return status;
}

static PyObject *picture(PyObject *module, PyObject *arguments) {
    (void)module;
    tseek_query query = {
        .size = sizeof query, .cancelled = stop_answering, .progress = report_task};
    PyObject *handle, *given, *texts = NULL;
    const char *path;
    int is_flame, shows_rates;
    if (PyArg_ParseTuple(arguments, "OyOpp", &handle, &path, &given, &is_flame, &shows_rates) &&
        trace_in(handle) && read_query(given, &query))
        texts = draw(trace_in(handle), path, &query, is_flame, shows_rates);
    release_query(&query);
    return texts;
}

static PyObject *save_slice(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *trace_handle, *result_handle;
    const char *path;
    int force;
    if (!PyArg_ParseTuple(arguments, "OOyp", &trace_handle, &result_handle, &path, &force))
        return NULL;
    const tseek_trace *trace = trace_in(trace_handle);
    tseek_result *slice = trace ? PyCapsule_GetPointer(result_handle, RESULT) : NULL;
    if (!slice)
        return NULL;
    tseek_status status;
    tseek_error *error;
    WITHOUT_GIL(status = write_slice(trace, slice, path, force, &error));
    return succeeded(status, error) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *export_arrow(PyObject *module, PyObject *handle) {
    (void)module;
    tseek_result *result = PyCapsule_GetPointer(handle, RESULT);
    struct ArrowArrayStream *stream = result ? malloc(sizeof *stream) : NULL;
    if (!stream)
        return result ? PyErr_NoMemory() : NULL;
    PyCapsule_SetDestructor(handle, NULL);
    PyCapsule_SetName(handle, "traceseek.spent");
    catch_bus_errors();
    tseek_error *error;
    tseek_status status = tseek_export_arrow(result, stream, &error);
    PyObject *capsule = NULL;
    if (!succeeded(status, error) || !(capsule = PyCapsule_New(stream, STREAM, close_stream)))
        release_stream(stream);
    return capsule;
}

static PyObject *parse_time(PyObject *module, PyObject *bytes) {
    (void)module;
    char *text;
    if (PyBytes_AsStringAndSize(bytes, &text, NULL) < 0)
        return NULL;
    tseek_time time;
    tseek_error *error;
    tseek_status status = tseek_parse_time(text, &time, &error);
    return succeeded(status, error) ? Py_BuildValue("Li", (long long)time.ns, time.anchor) : NULL;
}

static PyObject *decode(PyObject *module, PyObject *bytes) {
    (void)module;
    char *text;
    Py_ssize_t size;
    if (PyBytes_AsStringAndSize(bytes, &text, &size) < 0)
        return NULL;
    return decode_text((tseek_text){text, (size_t)size});
}

static PyObject *version(PyObject *module, PyObject *unused) {
    (void)module, (void)unused;
    return PyUnicode_FromString(tseek_version());
}

static PyMethodDef functions[] = {
    {"open", open_traces, METH_VARARGS, NULL},
    {"catch_up", catch_up, METH_O, NULL},
    {"warnings", warnings, METH_O, NULL},
    {"trace_notes", trace_notes, METH_O, NULL},
    {"ask", ask, METH_VARARGS, NULL},
    {"picture", picture, METH_VARARGS, NULL},
    {"summary", summary, METH_VARARGS, NULL},
    {"ask_again", ask_again, METH_VARARGS, NULL},
    {"notes", notes, METH_O, NULL},
    {"regressions", regressions, METH_O, NULL},
    {"columns", columns, METH_O, NULL},
    {"next_rows", next_rows, METH_VARARGS, NULL},
    {"save_slice", save_slice, METH_VARARGS, NULL},
    {"export_arrow", export_arrow, METH_O, NULL},
    {"parse_time", parse_time, METH_O, NULL},
    {"decode", decode, METH_O, NULL},
    {"version", version, METH_NOARGS, NULL},
    {0},
};

/* Threads share only traces, which the library allows. */
static PyModuleDef_Slot slots[] = {
#ifdef Py_GIL_DISABLED
    {Py_mod_gil, Py_MOD_GIL_NOT_USED},
#endif
    {0},
};

PyMODINIT_FUNC PyInit__native(void) {
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "traceseek._native",
                                 .m_methods = functions, .m_slots = slots};
    return PyModuleDef_Init(&module);
}
