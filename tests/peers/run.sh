#!/bin/bash
# run.sh BUILD_DIR OUT_DIR: checks agreement with the peers, then times them into OUT_DIR/peers.json.
# The peers go into BUILD_DIR/peers-env, unless ROPELAB_PEERS_PYTHON names a Python that has them.
set -euo pipefail
if [ $# -ne 2 ] || [ ! -x "$1/ropelab" ]; then
    echo "usage: $0 BUILD_DIR OUT_DIR, with ropelab built in BUILD_DIR" >&2
    exit 2
fi
here=$(dirname "$(realpath "$0")")
build=$(realpath "$1")
out=$2
export ROPELAB_BUILD=$build PYTHONPATH=$build/python
export ORT_DISABLE_TELEMETRY=1 HF_HUB_DISABLE_TELEMETRY=1

python=${ROPELAB_PEERS_PYTHON:-$build/peers-env/bin/python}
if [ -z "${ROPELAB_PEERS_PYTHON:-}" ]; then
    echo "Installing the pinned peers in $build/peers-env; PyTorch takes several GB"
    python3 -m venv "$build/peers-env"
    "$python" -m pip install --quiet --requirement "$here/requirements.txt"
    "$python" -m pip install --quiet --no-deps --requirement "$here/requirements-no-deps.txt"
fi
cmake -S "$here/../.." -B "$build" --log-level=WARNING -DROPELAB_PYTHON=ON \
    -DPython_EXECUTABLE="$(command -v "$python")"
cmake --build "$build" --target ropelab_cli ropelab_python
"$here/ggml/build.sh" "$python" "$build/ggml"

mkdir -p "$out"
failed=()
for script in "$here"/agree_*.py; do
    echo "== $(basename "$script")"
    "$python" "$script" || failed+=("$(basename "$script")")
done
echo "== time_peers.py"
"$python" "$here/time_peers.py" -o "$out/peers.json" || failed+=(time_peers.py)

if [ ${#failed[@]} -gt 0 ]; then
    echo "Failed: ${failed[*]}" >&2
    exit 1
fi
