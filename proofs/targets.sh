# shellcheck shell=bash
# What is proved: target NAME CLAIM TOOL ARGUMENT..., with the tools of tools.sh. f16 stands for both
# 16-bit types, which differ only in the conversions that the proofs leave open.

# Each lemma, and each function that several files include, is proved in one target only.
lemmas=(-wp-prop @lemma)
code=(-wp-prop=-@lemma)
reals=(-wp-model real)
forms=matrix_table,matrix_row,split_row,repeat,rotate_half,stacked_table,stacked_row,broadcast_row

for dtype in f32 f64; do
    claim="The walk is safe, and writes only its tokens' channels"
    target walk-$dtype "$claim" wp symbols $dtype walk variants/kernel/walk.c "${code[@]}" \
        -wp-model +cast -wp-skip-fct reach,vec_copy
    # That inputs and outputs lie apart is the overlap test's promise, which is assumed.
    target heads-$dtype "$claim" wp symbols $dtype heads variants/kernel/heads.c \
        -wp-prop=-@lemma,-apart -wp-skip-fct reach,min_index,padded_pairs,copy_elements,copy_channels
    target channels-$dtype "$claim" wp symbols $dtype strides variants/kernel/channels.c \
        -wp-prop=-@lemma,-apart -wp-skip-fct reach,min_index,copy_elements
    target strides-$dtype "$claim" wp symbols $dtype strides proofs/lemmas/strides.c
done

for dtype in f32 f64 f16; do
    claim="fused is safe and equals its specification, at 1 to 32 lanes"
    target fused-$dtype "$claim" wp symbols $dtype fused variants/fused/fused.c "${code[@]}" \
        -wp-skip-fct reach,min_index,vec_copy

    claim="The four forms are safe and equal one specification"
    target documents-$dtype "$claim" wp symbols $dtype documents variants/kernel/documents.c \
        "${code[@]}" -wp-skip-fct reach,min_index,vec_copy,first_of,second_of,$forms
done

for dtype in f32 f64; do
    claim="The four forms are safe and equal one specification"
    for form in matrix split stacked broadcast; do
        target $form-$dtype "$claim" wp symbols $dtype forms variants/forms/$form.h "${code[@]}"
    done
    target ieee-$dtype "$claim" wp bits $dtype prelude proofs/logic/ieee.h "${lemmas[@]}"

    claim="A rotation's rounding error, and no overflow"
    target rounding-$dtype "$claim" wp rounding $dtype prelude proofs/lemmas/rounding.c "${code[@]}"
    target gain-$dtype "$claim" wp algebra $dtype prelude proofs/lemmas/rounding.c "${lemmas[@]}"

    claim="The reduction, polynomials and quadrant step are accurate"
    target reduction-$dtype "$claim" gappa_and_sollya $dtype
    target angles-$dtype "$claim" wp rounding $dtype angles variants/angles/exact.c "${code[@]}" \
        -wp-skip-fct reduce,evaluate,quadrant_of
    target symmetry-$dtype "$claim" wp algebra $dtype prelude proofs/logic/symmetry.h "${lemmas[@]}"

    target end-to-end-$dtype "The end-to-end error bound" \
        wp algebra $dtype prelude proofs/lemmas/end_to_end.c "${reals[@]}"
done

claim="The reduction, polynomials and quadrant step are accurate"
target quarter-turn "$claim" wp trigonometry f32 prelude proofs/lemmas/quadrants.c \
    -wp-fct one_quarter_turn
target quadrants "$claim" wp symbols f32 prelude proofs/lemmas/quadrants.c -wp-fct quarter_turns

target validation "Validation establishes the walk's arithmetic" \
    wp symbols f32 validation variants/call/validate.c "${code[@]}"
target partition "The threads' ranges partition the tokens" \
    wp algebra f32 partition variants/call/partition.h

claim="Over the reals: length, composition, inverse, relative position"
target identities "$claim" wp trigonometry f32 prelude proofs/lemmas/rotations.c "${reals[@]}" \
    -wp-fct unit_circle,angle_sum
target rotations "$claim" wp algebra f32 prelude proofs/lemmas/rotations.c "${reals[@]}" \
    -wp-skip-fct unit_circle,angle_sum

for prover in symbols algebra trigonometry rounding bits; do
    target false-$prover "A false statement about floats stays unproved" \
        unprovable wp $prover f32 prelude proofs/lemmas/false.c
done

target vectors "Each ISA meets its contracts, and converts all 2^32 floats" exhaustive_tests
