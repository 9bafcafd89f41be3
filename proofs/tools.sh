# shellcheck shell=bash disable=SC2154 # run.sh sets $out and $build
# The tools that targets run. Each writes "PROVED TOTAL TOOL" to $out/goals, or fails, and adds each
# "FILE FUNCTION" or "lemma NAME" that it covers to $out/covered.

# Frama-C spends its time in the garbage collector.
export OCAMLRUNPARAM=s=8M,o=200

includes=(-Ivariants -Ivariants/include -Iproofs)

wp_options=(
    -machdep gcc_x86_64 -c11 -remove-unused-specified-functions
    -kernel-warn-key typing:implicit-conv-void-ptr=inactive
    # Run-time errors. Infinities and NaNs are not among them.
    -wp -wp-rte -warn-signed-downcast -no-warn-pointer-downcast -warn-special-float none
    -wp-definitions-terminate -wp-declarations-terminate -wp-frama-c-stdlib-terminate
    -wp-model float -wp-driver proofs/provers/notions.driver -wp-warn-key pedantic-assigns=inactive
    # A branch may be dead in one dtype and needed in another.
    -wp-smoke-tests -wp-no-smoke-dead-code
    # These times are out of reach: provers/solve.sh counts steps.
    -wp-timeout 36000 -wp-smoke-timeout 36001 -wp-cache none -wp-par 2
)

# wp PROVER DTYPE LOGIC FILE [FRAMA-C OPTION]...: proves every function and lemma of the file that
# no option leaves out, with the definitions in logic/LOGIC.h.
wp() {
    local cpp="${includes[*]} -fopenmp -DDTYPE_${2^^} -include logic/prelude.h -include logic/$3.h"
    frama-c "$4" -cpp-extra-args="$cpp" "${wp_options[@]}" -wp-prover "$1" "${@:5}" \
        -wp-report-json "$out/report.json" -then -report-csv "$out/properties.tsv" \
        >"$out/frama-c" || { tail "$out/frama-c"; return 1; }
    grep -E 'Unknown|Timeout|Failed' "$out/frama-c"

    # WP warns, and carries on, where it has to assume something. Expected are that functions
    # must terminate, that a void pointer is an element's, and that none points at the lane count.
    tr '\n' ' ' <"$out/frama-c" | sed -E 's/ \[(wp|kernel|rte)/\n&/g' | grep Warning |
        grep -vE 'Missing terminates clause|Failed smoke-test|source: sint8\*\) +\(target|&any_number' &&
        return 1

    # Frama-C exits 0 on open goals. Its report counts a failed smoke test as one.
    jq -r '."wp:global"."wp:main" | "\(.valid // 0) \(.total // 0) Frama-C/WP"' \
        "$out/report.json" >"$out/goals"
    jq -r '."wp:axiomatics"[]? | keys[] | select(startswith("lemma_")) | sub("_"; " ")' \
        "$out/report.json" >"$out/covered"
    awk -F '\t' '$6 ~ /^(Valid|Partially proven)$/ && $5 ~ /^(assigns clause|postcondition)$/ {
        sub(/^ropelab_/, "", $4); sub(/_proof$/, "", $4); print $1 "/" $2, $4 }' \
        "$out/properties.tsv" >>"$out/covered"
}

# unprovable TOOL...: one goal, which is met if the tool leaves exactly one of its own open.
unprovable() {
    local proved total tool
    "$@" && read -r proved total tool <"$out/goals" &&
        echo "$((proved == total - 1)) 1 $tool" >"$out/goals"
}

# The vector layer against its contracts, with every float through the 16-bit conversions.
exhaustive_tests() {
    cmake --build "$build" --target test_trusted_vectors || return
    "$build/test_trusted_vectors" --exhaustive | tee "$out/instances" || return
    local passed
    passed=$(grep -c ': pass' "$out/instances")
    echo "$passed $passed tests" >"$out/goals"
}
