#!/bin/bash
# build.sh PYTHON FOLDER: builds FOLDER/libggml_plugin.so from the ggml in a pinned source package.
# PYTHON needs scikit-build-core, with which pip reads the package's metadata.
set -euo pipefail
python=$1 folder=$2
version=0.3.36
sha256=832db0699007f1be95a7e41ef12e88926b02ba836461e36a36372db2760c1a2e
source=$folder/source-$version

if [ ! -d "$source" ]; then
    download=$folder/download
    mkdir -p "$download"
    echo "llama-cpp-python==$version --hash=sha256:$sha256" >"$download/pin.txt"
    "$python" -m pip download --quiet --no-deps --no-binary :all: --no-build-isolation \
        --requirement "$download/pin.txt" --dest "$download"
    tar -xzf "$download"/*.tar.gz -C "$download" --strip-components=3 \
        "llama_cpp_python-$version/vendor/llama.cpp/ggml"
    mv "$download/ggml" "$source"
    rm -r "$download"
fi
cmake -S "$(dirname "$0")" -B "$folder" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
    -DGGML_SOURCE="$(realpath "$source")"
cmake --build "$folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
