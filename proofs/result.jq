# Reads a line "CLAIM <tab> PROVED <tab> GOALS <tab> TOOL" per target.
def claim:
    { claim: .[0][0],
      status: (if any(.[1] != .[2] or .[2] == 0) then "open"
               elif .[0][3] == "tests" then "tested" else "proved" end),
      goals: (map(.[2]) | add), proved: (map(.[1]) | add),
      tool: (map(.[3]) | unique | join(", ")) };

# narrowing_adds in lemmas/end_to_end.c, for a store with this unit roundoff.
def narrowed($roundoff): . + $roundoff * (1 + .);

[inputs | split("\t") | .[1:3] |= map(tonumber)] as $targets
| ($f32[0] * $f32[1]) as $single
| ($envelope | del(.implementations, .default)) + {
    format: "ropelab-result", version: 1, command: "prove", tools: $tools,
    proofs: ([$targets | to_entries | group_by(.value[0]) | sort_by(.[0].key)[] | map(.value) | claim]
             + [{claim: "The \($trusted | split("\n") | length - 1) contracts in proofs/trusted.txt",
                 status: "assumed"}]),
    proved_bounds: (if $failed then [] else
        {f64: ($f64[0] * $f64[1]), f32: $single,
         f16: ($single | narrowed(pow(2; -11))), bf16: ($single | narrowed(pow(2; -8)))}
        | to_entries | map({label: "fused", dtype: .key, bound: .value}) end)
  }
