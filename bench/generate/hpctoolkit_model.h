/* A bulk-synchronous MPI program as HPCToolkit would sample it. In each step every rank computes,
 * exchanges halos, and waits in MPI_Allreduce for the one rank that computes for longer. */
#ifndef GENERATE_HPCTOOLKIT_MODEL_H
#define GENERATE_HPCTOOLKIT_MODEL_H

#include "bench/generate/generate.h"

#include <stdio.h>

/* A context: a call of a function, or a source line of the function above it. Node 0 is the root,
 * and stands for "none" in the links. */
typedef struct {
    bool is_call;
    uint32_t function;
    uint32_t first_child, next_sibling;
} mpi_node;

typedef struct {
    uint64_t seed, samples; /* of each rank */
    uint32_t ranks, late_rank, functions;
    mpi_node *nodes;
    uint32_t node_count;
    uint32_t first_kernel, in_halo_wait, in_allreduce; /* nodes; kernels fill the array's end */
} mpi_model;

/* Calls `write` with the model, once the folder that the request names exists. */
bool mpi_generate(const generate_request *request,
                  bool (*write)(const mpi_model *model, const char *folder));

enum { MPI_NAME_BYTES = 48 };
void mpi_function_name(uint32_t function, char name[static MPI_NAME_BYTES]);

/* As hpcprof's, the ids have gaps. */
static inline uint32_t mpi_context_id(uint32_t node) {
    return 2 * node + 1;
}

uint64_t mpi_first_time(void);
uint64_t mpi_last_time(const mpi_model *model);
/* Writes the rank's 12-byte records. */
void mpi_put_samples(const mpi_model *model, uint32_t rank, bool big_endian, FILE *file);

FILE *mpi_create(const char *folder, const char *name);

#endif
