/* Invents the call tree and the samples of a generated MPI run. */
#include "bench/generate/hpctoolkit_model.h"

#include <endian.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MAIN, TIME_STEP, FORCES, HALO, WAITALL, ALLREDUCE, RING, PROGRESS, FIRST_KERNEL };
enum { USUAL_RANKS = 40, USUAL_KERNELS = 500, CALLS_PER_KERNEL = 8 };
enum { NODES_PER_CALL = 4 }; /* the calling line, the call, and two lines of its own */
enum { PERIOD_NS = 1000000, JITTER_US = 200 };
/* In samples from the start of a step. */
enum { COMPUTED = 70, COMPUTED_LATE = 93, HALO_SAMPLES = 5, STEP_SAMPLES = 100 };

void mpi_function_name(uint32_t function, char name[static MPI_NAME_BYTES]) {
    static const char *const fixed[] = {"main",
                                        "time_step",
                                        "compute_forces",
                                        "exchange_halo",
                                        "MPI_Waitall",
                                        "MPI_Allreduce",
                                        "MPIR_Allreduce_intra_ring",
                                        "MPIDI_progress"};
    static const char *const modules[] = {"mesh", "eos", "flux", "solver", "particles"};
    static const char *const verbs[] = {"gather", "update", "limit",  "interpolate",
                                        "relax",  "reduce", "scatter"};
    uint32_t kernel = function - FIRST_KERNEL;
    if (function < FIRST_KERNEL)
        snprintf(name, MPI_NAME_BYTES, "%s", fixed[function]);
    else
        snprintf(name, MPI_NAME_BYTES, "%s::%s_%u", modules[kernel % 5], verbs[kernel % 7],
                 kernel / 35);
}

static uint32_t add_node(mpi_model *model, uint32_t parent, bool is_call, uint32_t function) {
    uint32_t node = model->node_count++;
    model->nodes[node] = (mpi_node){is_call, function, 0, model->nodes[parent].first_child};
    model->nodes[parent].first_child = node;
    return node;
}

static uint32_t add_call(mpi_model *model, uint32_t caller, uint32_t function) {
    uint32_t line = add_node(model, caller, false, model->nodes[caller].function);
    uint32_t call = add_node(model, line, true, function);
    add_node(model, call, false, function);
    add_node(model, call, false, function);
    return call;
}

static void grow_tree(mpi_model *model, uint32_t kernels) {
    model->node_count = 1;
    uint32_t step = add_call(model, add_node(model, 0, true, MAIN), TIME_STEP);
    uint32_t wait = add_call(model, add_call(model, step, HALO), WAITALL);
    model->in_halo_wait = add_call(model, wait, PROGRESS) + 1;
    uint32_t ring = add_call(model, add_call(model, step, ALLREDUCE), RING);
    model->in_allreduce = add_call(model, ring, PROGRESS) + 1;
    uint32_t forces = add_call(model, step, FORCES);
    model->first_kernel = model->node_count;
    uint64_t random = model->seed;
    for (uint32_t i = 0; i < kernels * CALLS_PER_KERNEL; i++) {
        uint32_t caller = forces + NODES_PER_CALL * (uint32_t)random_below(&random, i + 1);
        add_call(model, caller, FIRST_KERNEL + (uint32_t)random_below(&random, kernels));
    }
}

bool mpi_generate(const generate_request *request,
                  bool (*write)(const mpi_model *model, const char *folder)) {
    uint32_t kernels = request->names ? request->names : USUAL_KERNELS;
    mpi_model model = {
        .seed = request->seed,
        .ranks = request->tracks ? request->tracks : USUAL_RANKS,
        .functions = FIRST_KERNEL + kernels,
    };
    model.samples = (request->events + model.ranks - 1) / model.ranks;
    model.late_rank = model.ranks / 3;
    uint64_t nodes = NODES_PER_CALL * ((uint64_t)kernels * CALLS_PER_KERNEL + FIRST_KERNEL + 1);
    if (nodes > INT32_MAX) {
        errno = EOVERFLOW;
        return false;
    }
    if (mkdir(request->path, 0777) != 0 && errno != EEXIST)
        return false;
    model.nodes = calloc(nodes, sizeof *model.nodes);
    if (!model.nodes)
        return false;
    grow_tree(&model, kernels);
    bool written = write(&model, request->path);
    free(model.nodes);
    return written;
}

uint64_t mpi_first_time(void) {
    return 1714021984000000000;
}

uint64_t mpi_last_time(const mpi_model *model) {
    return mpi_first_time() + model->samples * PERIOD_NS;
}

static uint32_t sampled_node(const mpi_model *model, uint32_t rank, uint64_t sample,
                             uint64_t *random) {
    uint64_t phase = sample % STEP_SAMPLES;
    uint64_t computed = rank == model->late_rank ? COMPUTED_LATE : COMPUTED;
    if (phase < computed)
        return model->first_kernel + random_skewed(random, model->node_count - model->first_kernel);
    return phase < computed + HALO_SAMPLES ? model->in_halo_wait : model->in_allreduce;
}

void mpi_put_samples(const mpi_model *model, uint32_t rank, bool big_endian, FILE *file) {
    uint64_t random = model->seed + ((uint64_t)(rank + 1) << 32);
    for (uint64_t i = 0; i < model->samples; i++) {
        uint64_t time = mpi_first_time() + i * PERIOD_NS + 1000 * random_below(&random, JITTER_US);
        uint32_t id = mpi_context_id(sampled_node(model, rank, i, &random));
        time = big_endian ? htobe64(time) : htole64(time);
        id = big_endian ? htobe32(id) : htole32(id);
        fwrite_unlocked(&time, sizeof time, 1, file);
        fwrite_unlocked(&id, sizeof id, 1, file);
    }
}

FILE *mpi_create(const char *folder, const char *name) {
    char path[PATH_MAX];
    if ((size_t)snprintf(path, sizeof path, "%s/%s", folder, name) < sizeof path)
        return fopen(path, "wb");
    errno = ENAMETOOLONG;
    return NULL;
}
