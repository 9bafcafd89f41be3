#!/usr/bin/env bash
usage="Usage: ./run_all.sh [STAGE...]      default: build check prove bench plot

  build   the program, at build/ropelab, and the libraries
  test    the unit, program, Python and documentation tests
  check   every implementation against the oracle; the other architecture under qemu
  prove   the Frama-C, Gappa and Sollya proofs
  bench   the benchmark's default sample
  peers   agreement with, and timings beside, other RoPEs (downloads several GB)
  plot    figures, tables and a page from what the other stages left in results/latest
  lint    clang-format, clang-tidy, shellcheck, ruff and mypy

Each stage installs what it needs: on Debian with apt-get, and for Python under build/."
set -uo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")" || exit 2

results=results/latest
python=$PWD/build/venv/bin/python
export ROPELAB_BUILD=$PWD/build

if [[ $(uname -m) == aarch64 ]]; then
    other=x86_64 cross="gcc-x86-64-linux-gnu libc6-dev-amd64-cross qemu-user"
else
    other=aarch64 cross="gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user"
fi
for_python="python3-dev python3-venv libdlpack-dev"
declare -A packages=(
    [build]="build-essential cmake ninja-build pkg-config git libmpfr-dev libjansson-dev libzip-dev
             libxxhash-dev libcsv-dev libopenblas-dev libbenchmark-dev libcmocka-dev"
    [test]="$for_python $cross gnuplot-nox fonts-dejavu-core file"
    [check]=$cross
    [prove]="frama-c-base why3 z3 cvc5 gappa sollya jq"
    [bench]=""
    [peers]=$for_python
    [plot]="gnuplot-nox fonts-dejavu-core"
    [lint]="$for_python clang clang-format clang-tidy libomp-dev libclang-rt-dev shellcheck jq"
)

is_installed() { [[ $(dpkg-query -W -f='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

install_packages() {
    local package missing=() as_root=()
    if [[ ! -e /etc/debian_version ]]; then
        echo "This is not Debian, so nothing is installed. It needs the equivalents of: $*"
        return
    fi
    for package; do is_installed "$package" || missing+=("$package"); done
    ((${#missing[@]})) || return 0
    echo "Installing with apt-get: ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq &&
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

compile() { cmake -S . -B build -G Ninja --log-level=WARNING "$@" && cmake --build build; }

compile_with_python() {
    if ! cmp -s tests/requirements.txt build/venv/requirements.txt; then
        echo "Installing tests/requirements.txt into build/venv"
        python3 -m venv build/venv && "$python" -m pip install -q -r tests/requirements.txt &&
            cp tests/requirements.txt build/venv/ || return
    fi
    compile -DROPELAB_PYTHON=ON -DPython_EXECUTABLE="$python"
}

stage_build() { compile; }

stage_test() {
    compile_with_python || return
    local failed=0
    ctest --test-dir build --output-on-failure -j "$(nproc)" || failed=1
    tests/cross/run.sh build "$other" || failed=1
    "$python" -m pytest -q || failed=1
    return "$failed"
}

stage_check() {
    build/ropelab check --save "$results/check.json" && tests/cross/run.sh build "$other"
}

stage_prove() { proofs/run.sh "$results/prove.json"; }

stage_bench() { build/ropelab bench --save "$results/bench.json"; }

stage_peers() { tests/peers/run.sh build "$results"; }

stage_plot() {
    local files=("$results"/*.json)
    [[ -e ${files[0]} ]] || { echo "No results yet: run check or bench first." >&2; return 1; }
    build/ropelab report "${files[@]}" -o "$results/report"
}

stage_lint() { compile_with_python && .ci/lint; }

stages=("$@")
((${#stages[@]})) || stages=(build check prove bench plot)
wanted=${packages[build]}
for stage in "${stages[@]}"; do
    [[ $stage == -h || $stage == --help ]] && { echo "$usage"; exit 0; }
    declare -F "stage_$stage" >/dev/null || { echo "$usage" >&2; exit 2; }
    wanted+=" ${packages[$stage]}"
done
mapfile -t wanted_list < <(xargs -n 1 <<<"$wanted" | sort -u)

blocked=""
mkdir -p "$results"
install_packages "${wanted_list[@]}" || blocked="its packages could not be installed"
[[ $blocked ]] || compile || blocked="the build failed"

summary=() status=0
for stage in "${stages[@]}"; do
    echo "== $stage"
    rm -f "$results/$stage.json" # so that an older result is never plotted as this run's
    SECONDS=0
    if [[ $blocked ]]; then
        outcome="not run: $blocked" status=1
    elif "stage_$stage"; then
        outcome="passed in $SECONDS s"
        [[ $stage == plot ]] && outcome+=": $results/report/index.html"
    else
        outcome=FAILED status=1
    fi
    summary+=("$(printf '%-6s %s' "$stage" "$outcome")")
done
printf '\n'
printf '%s\n' "${summary[@]}"
((status == 0))
