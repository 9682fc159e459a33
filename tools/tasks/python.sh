#!/usr/bin/env bash
# Runs only the tests of the Python package. Arguments go to pytest.
source tools/tasks/common.sh

# shellcheck disable=SC2119 # no further packages
need_to_test
if ! need_python; then
    skip "the Python, Arrow and Dask tests" \
        "neither micromamba nor pip could install pyarrow, pandas, Dask and pytest; see above"
    exit
fi

heading "Python"
configure_release_with_python
cmake --build build-release --parallel "$(nproc)" --target traceseek traceseek-generate \
    traceseek_python
PATH=$PWD/build-release:$PATH PYTHONPATH=$PWD/build-release/python \
    build-python/bin/python -m pytest -q "$@"
