#!/usr/bin/env bash
# Generates large traces, and times traceseek beside other programs. Try --help.
source tools/tasks/common.sh

need_to_build python3 hyperfine time zstd
configure build-bench -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF >&2
cmake --build build-bench --parallel "$(nproc)" >&2
if [[ ! -x build-bench/simdjson-scan ]] && command -v c++ >/dev/null && pkg-config simdjson; then
    read -ra simdjson < <(pkg-config --cflags --libs simdjson)
    c++ -O3 -march=native -std=c++17 bench/baselines/simdjson_scan.cpp "${simdjson[@]}" \
        -o build-bench/simdjson-scan
fi
exec python3 -B -m bench.compare --programs build-bench "$@"
