/* Stands in for an ISA-L that gives up the bits after a block's end. It ends each block at once. */
#if __has_include(<isa-l/igzip_lib.h>)
#include <isa-l/igzip_lib.h>

void isal_inflate_init(struct inflate_state *state) {
    state->block_state = ISAL_BLOCK_NEW_HDR;
}

int isal_inflate(struct inflate_state *state) {
    state->avail_in--;
    state->read_in_length = 0;
    state->block_state = ISAL_BLOCK_FINISH;
    return ISAL_DECOMP_OK;
}

static int do_nothing(void) {
    return 0;
}

/* Their parameters differ from release to release. */
int set_dict(void) __asm__("isal_inflate_set_dict") __attribute__((alias("do_nothing")));
int crc(void) __asm__("crc32_gzip_refl") __attribute__((alias("do_nothing")));
#endif
