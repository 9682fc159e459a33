#!/usr/bin/env bash
# Builds traceseek, writes a capture of about 300 MB, and times a few questions about it.
source tools/tasks/common.sh

# ask COMMAND [OPTION...]
ask() {
    printf '\n$ traceseek %s game.prof%s\n' "$1" "${2:+ ${*:2}}"
    local began=${EPOCHREALTIME/[.,]/}
    ./traceseek "$1" game.prof "${@:2}"
    local us=$((${EPOCHREALTIME/[.,]/} - began))
    printf '(%d.%d ms for the whole process)\n' $((us / 1000)) $((us % 1000 / 100))
}

# shellcheck disable=SC2119 # no further packages
need_to_build

heading "Building"
configure build-demo -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF
cmake --build build-demo --parallel "$(nproc)" --target traceseek traceseek-generate
cd build-demo || exit

heading "Writing an easy_profiler capture"
./traceseek-generate easy game.prof --events 13M
du -h game.prof

ask index --force
ask tracks
ask query --from 100ms --for 1ms --count
ask query --at 100ms --track Main --format tree
ask query --name SaveGame
ask top --limit 5

printf '\nAsk your own: build-demo/traceseek --help. The capture is build-demo/game.prof.\n'
