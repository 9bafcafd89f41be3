#!/usr/bin/env bash
# solve.sh PROVER SECONDS GOAL: tries solvers in turn, and prints "unsat" if one proves the goal.
#
# The limits count the solvers' steps, so the answer does not depend on the machine's load. An odd
# SECONDS marks a smoke test, which is meant to stay open and gets one short try.
prover=$1 goal=$3

# Z3 counts no steps in some nonlinear searches. This ends those; no proof comes near it.
ulimit -t 60

try() {
    if [[ $("$@" "$goal" 2>/dev/null) == unsat ]]; then
        echo unsat
        exit
    fi
}

matching=(z3 smt.mbqi=false auto_config=false)
linear=("${matching[@]}" smt.arith.nl=false)
if (($2 % 2)); then
    try "${linear[@]}" rlimit=100000
elif [[ $prover == bits ]]; then
    try cvc5 --rlimit=3000000
elif [[ $prover != symbols ]]; then
    try cvc5 --rlimit=100000
    try "${matching[@]}" rlimit=1000000
else
    try "${linear[@]}" rlimit=3000000
    try "${linear[@]}" smt.qi.eager_threshold=8 smt.qi.lazy_threshold=9 rlimit=5000000
    try "${linear[@]}" smt.arith.solver=2 rlimit=10000000
    try "${matching[@]}" rlimit=1000000
    try cvc5 --rlimit=100000
fi
echo unknown
