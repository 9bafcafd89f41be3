#!/usr/bin/env bash
usage="Usage: proofs/run.sh [RESULT.json]     proves every target in targets.sh
       proofs/run.sh only PATTERN      proves the targets whose names match
       proofs/run.sh mutants [PATTERN] shows that each fault in mutants.tsv is rejected
ROPELAB_BUILD names a configured build folder (default: build), for the exhaustive tests."
set -euo pipefail
export LC_ALL=C

start=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
build=$(cd "$start" && realpath -m "${ROPELAB_BUILD:-$root/build}")

for tool in frama-c why3 z3 cvc5 gappa sollya jq; do
    command -v $tool >/dev/null || { echo "proofs: $tool is not installed" >&2; exit 2; }
done

# Why3 cannot run a prover from a path with spaces, so $TMPDIR will not do.
work=$(mktemp -d /tmp/ropelab-proofs.XXXXXX)
trap 'rm -rf "$work"' EXIT
proofs/provers/setup.sh "$work"
export WHY3CONFIG=$work/why3.conf

names=()
declare -A claim_of command_of
target() { names+=("$1"); claim_of[$1]=$2; command_of[$1]=$(printf '%q ' "${@:3}"); }
source proofs/tools.sh
source proofs/angles/prove.sh
source proofs/summary.sh
source proofs/targets.sh

# attempt TARGET FOLDER [OPTION]...: runs its tool, which leaves "PROVED TOTAL TOOL" in FOLDER/goals.
attempt() {
    out=$2
    mkdir -p "$out"
    echo "0 0 -" >"$out/goals"
    eval "${command_of[$1]} ${*:3}" >"$out/log" 2>&1 || echo "0 0 -" >"$out/goals"
    read -r proved total _ <"$out/goals"
}

prove() {
    SECONDS=0
    attempt "$1" "$work/$1"
    printf '%-24s %4d of %4d  %3d s\n' "$1" "$proved" "$total" $SECONDS
    ((total > 0 && proved == total)) || { sed 's/^/    /' "$out/log"; touch "$work/failed"; }
}

# mutate NAME TARGET FUNCTION FILE SED: the edit must apply, and must leave a goal open. A mutant that only
# breaks the tools has no goals, and does not count as rejected.
mutate() {
    local copy=$work/mutant-$1 verdict=rejected proved=0 total=0
    mkdir "$copy" && cp -r variants proofs "$copy"
    sed -E "$5" "$4" >"$copy/$4"
    cmp -s "$4" "$copy/$4" ||
        { cd "$copy" && attempt "$2" "$copy/out" -wp-fct "$3" -wp-no-smoke-tests; }
    ((proved < total)) || { verdict="NOT REJECTED"; touch "$work/failed"; }
    printf '%-28s %s: %d of %d goals open in %s\n' "$1" "$verdict" $((total - proved)) "$total" "$3"
}

# spawn COMMAND...: runs it in the background once a core is free.
spawn() {
    while (($(jobs -pr | wc -l) >= $(nproc))); do wait -n || true; done
    { "$@" || touch "$work/failed"; } &
}

prove_matching() {
    local name found=false
    for name in "${names[@]}"; do
        if [[ $name =~ $1 ]]; then found=true && spawn prove "$name"; fi
    done
    wait
    $found || { echo "proofs: no target matches $1" >&2; exit 2; }
}

mutate_matching() {
    local mutant found=false
    while IFS=$'\t' read -ra mutant; do
        if [[ ${mutant[0]} =~ $1 ]]; then found=true && spawn mutate "${mutant[@]}"; fi
    done < <(grep -v '^#' proofs/mutants.tsv)
    wait
    $found || { echo "proofs: no mutant matches $1" >&2; exit 2; }
}

case ${1-} in
-*) echo "$usage"; [[ $1 == -h || $1 == --help ]] && exit; exit 2 ;;
only) prove_matching "${2:?$usage}" ;;
mutants) mutate_matching "${2-.}" ;;
*)
    prove_matching .
    check_contracts || touch "$work/failed"
    result >"$work/result.json"
    jq -r '.proofs[] | select(.goals) | "\(.status)\t\(.proved) of \(.goals)\t\(.claim)"' "$work/result.json"
    [[ -z ${1-} ]] || (cd "$start" && cp "$work/result.json" "$1")
    ;;
esac
[[ ! -e $work/failed ]] || { echo "proofs: FAILED" >&2; exit 1; }
