/* An HPCToolkit database of 2020: experiment.xml, and a .hpctrace file for each rank. */
#include "bench/generate/hpctoolkit_model.h"

static void put_children(const mpi_model *model, uint32_t parent,
                         FILE *file) { // NOLINT(misc-no-recursion)
    for (uint32_t node = model->nodes[parent].first_child; node;
         node = model->nodes[node].next_sibling) {
        const mpi_node *child = &model->nodes[node];
        const char *tag = child->first_child ? "C" : "S";
        /* Only lines have trace ids here, so a call's own id goes to a line inside it. */
        if (child->is_call)
            fprintf(file, "<PF n=\"%u\">\n<S it=\"%u\"/>\n", child->function, mpi_context_id(node));
        else
            fprintf(file, "<%s it=\"%u\">\n", tag, mpi_context_id(node));
        put_children(model, node, file);
        fprintf(file, "</%s>\n", child->is_call ? "PF" : tag);
    }
}

static bool write_experiment(const mpi_model *model, const char *folder) {
    FILE *file = mpi_create(folder, "experiment.xml");
    if (!file)
        return false;
    fputs("<?xml version=\"1.0\"?>\n<HPCToolkitExperiment version=\"2.2\">\n"
          "<SecCallPathProfile i=\"0\" n=\"solver\">\n<SecHeader>\n"
          "<TraceDBTable><TraceDB i=\"0\" u=\"1000000000\"/></TraceDBTable>\n<ProcedureTable>\n",
          file);
    for (uint32_t i = 0; i < model->functions; i++) {
        char name[MPI_NAME_BYTES];
        mpi_function_name(i, name);
        fprintf(file, "<Procedure i=\"%u\" n=\"%s\"/>\n", i, name);
    }
    fprintf(file,
            "<Procedure i=\"%u\" n=\"&lt;program root&gt;\"/>\n</ProcedureTable>\n</SecHeader>\n"
            "<SecCallPathProfileData>\n<PF n=\"%u\">\n",
            model->functions, model->functions);
    put_children(model, 0, file);
    fputs("</PF>\n</SecCallPathProfileData>\n</SecCallPathProfile>\n</HPCToolkitExperiment>\n",
          file);
    return close_written(file);
}

static bool write_rank(const mpi_model *model, const char *folder, uint32_t rank) {
    static const char header[32] = "HPCRUN-trace______01.01b";
    char name[64];
    snprintf(name, sizeof name, "solver-%06u-000-a8c00280-%u-0.hpctrace", rank, 4000 + rank);
    FILE *file = mpi_create(folder, name);
    if (!file)
        return false;
    fwrite(header, sizeof header, 1, file);
    mpi_put_samples(model, rank, true, file);
    return close_written(file);
}

static bool write_database(const mpi_model *model, const char *folder) {
    for (uint32_t rank = 0; rank < model->ranks; rank++)
        if (!write_rank(model, folder, rank))
            return false;
    return write_experiment(model, folder);
}

bool generate_hpctoolkit_raw(const generate_request *request) {
    return mpi_generate(request, write_database);
}
