#!/usr/bin/env bash
# Fuzzes each parser, or those named, under ASan and UBSan: fuzz [SECONDS] [TARGET...]
source tools/tasks/common.sh

seconds=300
if [[ ${1:-} =~ ^[1-9][0-9]*$ ]]; then
    seconds=$1
    shift
fi

need_to_test clang libclang-rt-dev
heading "Building"
CC=clang configure build-fuzz -DCMAKE_BUILD_TYPE=Debug -DTRACESEEK_SANITIZE=address,undefined \
    -DCMAKE_C_FLAGS='-O1 -fsanitize=fuzzer-no-link'
cmake --build build-fuzz --parallel "$(nproc)" --target traceseek-fuzz

targets=("$@")
(($#)) || mapfile -t targets < <(build-fuzz/traceseek-fuzz)
# Every run writes files, so keep them in memory; a crash leaves them behind.
[[ -w /dev/shm ]] && export TMPDIR=/dev/shm
TMPDIR=$(mktemp -d)
trap 'rm -rf "$TMPDIR"' EXIT
export TMPDIR UBSAN_OPTIONS=print_stacktrace=1
export ASAN_OPTIONS=quarantine_size_mb=16:malloc_context_size=2

status=0
for target in "${targets[@]}"; do
    heading "$target"
    # What one run has learned stays for the next.
    folder=build-fuzz/runs/$target
    mkdir -p "$folder/corpus"
    if FUZZ_TARGET=$target FUZZ_SEEDS=$folder/corpus build-fuzz/traceseek-fuzz "$folder/corpus" \
        -max_total_time="$seconds" -timeout=60 -malloc_limit_mb=256 -close_fd_mask=2 \
        -entropic_scale_per_exec_time=1 -artifact_prefix="$folder/" >"$folder/log" 2>&1; then
        tail -n 1 "$folder/log"
    else
        grep -v '^#[0-9]' "$folder/log" | tail -n 60
        echo "Once this is fixed, keep the input in tests/fuzz/finds/$target/."
        status=1
    fi
done
exit "$status"
