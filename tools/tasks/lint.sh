#!/usr/bin/env bash
# Checks formatting and runs the linters: all of them, or those named, such as clang-tidy.
source tools/tasks/common.sh

# The files that match the patterns, committed or not, each ended by a NUL.
sources() {
    git ls-files -z --cached --others --exclude-standard -- "$@"
}

# A linter is a function named lint_NAME.

lint_clang-format() {
    need clang-format
    sources '*.[ch]' | xargs -0 clang-format --dry-run --Werror
}

lint_clang-tidy() {
    need_to_test clang-tidy
    configure_release
    sources '*.c' | xargs -0 -P "$(nproc)" -n 4 clang-tidy -p build-release --quiet 2>&1 |
        sed '/^[0-9]* warnings\{0,1\} generated\.$/d'
}

lint_shellcheck() {
    need shellcheck
    sources '*.sh' '*.bash' tools/dev .ci/run | xargs -0 shellcheck --external-sources
}

need git
linters=("$@")
(($#)) || mapfile -t linters < <(compgen -A function lint_ | sed 's/^lint_//')
for linter in "${linters[@]}"; do
    heading "$linter"
    "lint_$linter"
done
