# shellcheck shell=bash disable=SC2154 # run.sh sets $out; tools.sh sets $includes
# The tool that proves the contracts of reduce() and evaluate(), from the text that the compiler sees.

# Turns "const T name = expression;" into a definition whose every operation rounds to T. Gappa
# refuses whatever else there is, and we refuse a double where Gappa would take it for a `real`.
to_gappa() {
    sed -E '/^ *return \(reduced\)\{shifted, r\};$/d
            $ { /^ *return \(direction\)\{c, s\};$/d; q1 }
            s/^ *const real (\w+) = \(real\)(\w+);$/\1 = real(\2);/
            /^ *const real .*\b(p|hi|lo|shifted|k|rest|'"$1"')\b/q1
            s/^ *const (real|double) (\w+) = (.*[-+*(].*)/\2 \1= \3/
            s/\bfmaf\(/fma(/g; s/(p-?[0-9]+)f\b/\1/g'
}

# gappa_and_sollya DTYPE
gappa_and_sollya() {
    local cpp=(gcc -E -P -xc "${includes[@]}" -I"$out" "-DDTYPE_${1^^}") goal proved=0
    local macros=(-imacros logic/constants.h -imacros angles/quadrant.h)
    local of_doubles='0x[0-9a-f.]+p-?[0-9]+|fma'
    [[ $1 == f64 ]] && of_doubles=fmaf

    local heads='reduced reduce\(double p, double hi, double lo\)|direction evaluate\(real r\)'
    "${cpp[@]}" variants/angles/exact.c |
        sed -nE "/ ($heads) \{$/,/^\}/ { /\{$/d; /^\}/d; /./p }" |
        to_gappa "$of_doubles" >"$out/rounded_body" || return
    sed -nE '/^z /,$ { s/ real=/ =/; s/\b[zcs]\b/exact_&/gp }' "$out/rounded_body" \
        >"$out/exact_polynomials"

    "${cpp[@]}" "${macros[@]}" proofs/angles/approximation.sollya | sollya >"$out/sollya_bounds"
    grep -v '^#define \w* 0x' "$out/sollya_bounds" && return 1
    cat "$out/sollya_bounds"
    for goal in 1 2 3 4; do
        # Gappa only warns of a false hint.
        "${cpp[@]}" "${macros[@]}" -DGOAL=$goal proofs/angles/rounding.gappa |
            gappa -Eprecision=100 -Eno-auto-dichotomy -Wno-unbound-variable >"$out/gappa" 2>&1 && ((++proved))
        cat "$out/gappa"
        grep -v 'number of iterations' "$out/gappa" | grep -E 'syntax error|Warning' && return 1
    done
    echo "$proved 4 Gappa and Sollya" >"$out/goals"
    printf 'variants/angles/exact.c %s\n' reduce evaluate >"$out/covered"
}
