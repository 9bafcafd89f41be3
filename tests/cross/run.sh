#!/usr/bin/env bash
# Usage: tests/cross/run.sh BUILD OTHER_ARCHITECTURE
# Cross-compiles the kernels, runs them under qemu-user, and requires the bits of the native build.
# On x86-64 the native build also runs on emulated CPUs without AVX-512 and without AVX.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$1 other=$2

cmake -S "$here/../.." -B "$build/cross" -G Ninja --toolchain "$here/toolchain.cmake" \
    -DROPELAB_HARNESS=OFF -DCMAKE_C_FLAGS=-Werror >/dev/null
cmake --build "$build/cross" --target digest test_trusted_vectors >"$build/cross/log" ||
    { cat "$build/cross/log"; exit 1; }

# A line is "ISA FORM DTYPE DIGEST", and the ISA must make no difference.
without_isa() { cut -d ' ' -f 2- | sort -u; }
expected=$("$build/digest" | grep '^scalar ' | without_isa)

emulate() {
    local name=$1 lines
    lines=$("${@:2}")
    diff <(echo "$expected") <(without_isa <<<"$lines") || { echo "$name: other bits" >&2; exit 1; }
    echo "$name, emulated: the native bits on $(cut -d ' ' -f 1 <<<"$lines" | uniq | xargs)"
}

qemu=("qemu-$other" -cpu max -L "/usr/$other-linux-gnu")
emulate "$other" "${qemu[@]}" "$build/cross/digest"
"${qemu[@]}" "$build/cross/test_trusted_vectors" >"$build/cross/log" ||
    { cat "$build/cross/log"; exit 1; }
echo "$other, emulated: the vector layers meet their contracts"
if [[ $other == aarch64 ]]; then
    emulate "x86_64 without AVX-512" qemu-x86_64 -cpu max "$build/digest"
    emulate "x86_64 without AVX" qemu-x86_64 -cpu qemu64 "$build/digest"
fi
