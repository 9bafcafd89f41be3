#!/usr/bin/env bash
# setup.sh FOLDER: writes a Why3 configuration there, with one prover for each set of axioms.
#
# Each driver is Why3's own for SMT-LIB, with C's division spelt out and most axioms removed. With
# them all the solvers drown, and Frama-C 25's contradict IEEE 754 (see lemmas/false.c).
set -euo pipefail
folder=$1
why3=$(why3 --print-datadir)
wp=$(frama-c -print-share-path)/wp/why3/frama_c_wp
cp "$(dirname "$0")/solve.sh" "$folder"

# drop THEORY...: removes every axiom of each theory.
drop() { printf 'theory %s remove allprops end\n' "$@"; }

# keep THEORY AXIOM...: removes the other axioms of the theory whose text is on standard input.
keep() {
    echo "theory $1"
    sed -nE 's/^ *(axiom|lemma) +(\w+).*/\2/p' | grep -vxFf <(printf '%s\n' "${@:2}") |
        sed 's/^/remove prop /'
    echo end
}

# common SED: Why3's driver, edited, with integers, reals and memory.
common() {
    echo 'prelude "(set-logic ALL)"'
    sed -e "s|^import \"|import \"$why3/drivers/|" -e "$1" "$why3/drivers/cvc4_16.gen"
    drop int.{Int,Abs} real.{Real,Square} bv.Pow2int ieee_float.FloatConverter \
        frama_c_wp.{cmath.Cmath,cmath.Square,cbits.Cbits}
    keep frama_c_wp.memory.Memory havoc_access <"$wp/memory.mlw"
    cat <<'END'
theory int.ComputerDivision
  syntax function div "(ite (>= %1 0) (div %1 %2) (- (div (- %1) %2)))"
  syntax function mod "(ite (>= %1 0) (mod %1 %2) (- (mod (- %1) %2)))"
  remove allprops
end
theory frama_c_wp.qed.Qed
  syntax function eqb "(= %1 %2)"   meta "encoding:ignore_polymorphism_ls" function eqb
  syntax function neqb "(distinct %1 %2)"   meta "encoding:ignore_polymorphism_ls" function neqb
  syntax function zlt "(< %1 %2)"   syntax function zleq "(<= %1 %2)"
  syntax function rlt "(< %1 %2)"   syntax function rleq "(<= %1 %2)"
  remove allprops
end
END
}

# prover NAME: takes the driver from standard input.
prover() {
    cat >"$folder/$1.drv"
    cat >>"$folder/why3.conf" <<END
[prover]
name = "$1"
version = "1"
shortcut = "$1"
command = "bash $folder/solve.sh $1 %t %f"
driver = "$folder/$1.drv"
END
}

printf '[main]\nmagic = 14\nmemlimit = 4000\n' >"$folder/why3.conf"
floats=(ieee_float.{GenericFloat,Float32,Float64} frama_c_wp.cfloat.Cfloat)
no_floats=/floats.gen/d
# A definition becomes an axiom, so that its uses can trigger lemmas.
named="$no_floats; s/eliminate_definition_conditionally/eliminate_definition/"

# Floating-point operations are mere symbols: equal results are equal expressions.
{ common "$named"; drop "${floats[@]}" real.Trigonometry; } | prover symbols

# Polynomials over the reals, without and with Why3's axioms of sine and cosine.
{ common $no_floats; drop "${floats[@]}" real.Trigonometry; } | prover algebra
{ common $no_floats; drop "${floats[@]}"; } | prover trigonometry

# An operation rounds its exact result, which errs by at most u·|x|, underflow apart.
{
    common "$named"
    for format in Float32 Float64; do
        sed -n '/^module GenericFloat/,/^end/p' "$why3/stdlib/ieee_float.mlw" |
            keep ieee_float.$format {add,sub,mul,fma,neg}_finite Bounded_real_no_overflow
    done
    grep -v Round_idempotent "$wp/cfloat.mlw" |
        keep frama_c_wp.cfloat.Cfloat to_f{32,64}_range_{round,finite}
    drop real.Trigonometry
} | prover rounding

# The solver's own bit-precise floats.
{ common ''; drop "${floats[@]}"; } | prover bits
