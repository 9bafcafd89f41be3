# shellcheck shell=bash disable=SC2154 # run.sh sets $work, $build and the list of targets
# What a whole run adds to its targets: the check that nothing escaped them, and the result file.

# Prints "FILE FUNCTION" for every contract and "lemma NAME" for every lemma in the text of the files,
# whether or not any configuration compiles it.
contracts_in() {
    awk '/^\/\*?@ (requires|assigns|ensures)/ { open = 1 }
         open == 2 && match($0, /[a-z_0-9]+\)?\([^)]|[a-z_0-9]+\)\(/) {
             name = $0; sub(/INSTANCE\(/, "", name); sub(/\)?\(.*/, "", name); sub(/.*[ *]/, "", name)
             sub(/^ropelab_/, "", name); print FILENAME, name; open = 0 }
         open == 1 && /[*@]\/$/ { open = 2 }
         match($0, /lemma [a-z_0-9]+:/) { print substr($0, RSTART, RLENGTH - 1) }' "$@"
}

check_contracts() {
    local files failed=0
    mapfile -t files < <(find variants proofs -name '*.[ch]')
    contracts_in "${files[@]}" | sort -u >"$work/stated"
    awk '/^[^#]/ { print $1, $2 }' proofs/trusted.txt | sort -u >"$work/trusted"
    sort -u "$work"/*/covered "$work/trusted" | comm -23 "$work/stated" - |
        sed 's/^/neither proved nor trusted: /' | grep . && failed=1
    comm -13 "$work/stated" "$work/trusted" | sed 's/^/trusted, but not there: /' | grep . && failed=1
    grep -nE '(@|^) *(admit|axiom|inductive)\b|; *(admit|axiom)\b' "${files[@]}" && failed=1
    return $failed
}

# constant DTYPE NAME: its value in logic/constants.h.
constant() {
    printf '%.17g' "$(gcc -E -P -xc "${includes[@]}" "-DDTYPE_${1^^}" -imacros logic/constants.h - \
        <<<"$2" | tr -d '[:space:]')"
}

tool_versions() {
    local tool
    for tool in frama-c why3 z3 cvc5 gappa sollya; do
        jq -n --arg tool $tool --arg says "$($tool --version </dev/null 2>&1)" \
            '{($tool): ($says | match("[0-9]+(\\.[0-9]+)+").string)}'
    done | jq -s add
}

# A result file, as docs/results.md defines it. The bounds appear only if every claim holds.
result() {
    local name proved total tool envelope='{}' failed=false
    [[ -e $work/failed ]] && failed=true
    [[ -x $build/ropelab ]] && envelope=$("$build/ropelab" list --json)
    for name in "${names[@]}"; do
        read -r proved total tool <"$work/$name/goals"
        printf '%s\t%s\t%s\t%s\n' "${claim_of[$name]}" "$proved" "$total" "$tool"
    done | jq -Rn --argjson envelope "$envelope" --argjson tools "$(tool_versions)" \
        --argjson failed $failed --rawfile trusted "$work/trusted" \
        --argjson f32 "[$(constant f32 FUSED_ERROR), $(constant f32 U)]" \
        --argjson f64 "[$(constant f64 FUSED_ERROR), $(constant f64 U)]" -f proofs/result.jq
}
