"""`ropelab check` on our own implementations."""

import pytest

DOCUMENT_FORMS = {"matrix", "split", "stacked", "broadcast"}


def rows_of(result, cell):
    return [row for row in result["accuracy"] if row["cell"] == cell]


def test_every_listed_implementation_passes_or_is_reported_as_not_run(cli):
    result = cli.json("check")
    assert (result["verdict"], result["findings"]) == ("pass", [])
    rows = rows_of(result, "cases")
    assert {(row["form"], row["isa"], row["dtype"]): row["verdict"] for row in rows} == {
        (row["form"], row["isa"], row["dtype"]): "pass" if row["runs_here"] else "not-run"
        for row in cli.json("list")["implementations"]
    }
    ran = [row for row in rows if row["verdict"] == "pass"]
    assert all(len(row["error"]) == 16 and min(row["error"]) > 0 for row in ran)
    for dtype in "f64", "f32", "f16", "bf16":
        for family in DOCUMENT_FORMS, {"fused"}:
            members = [row for row in ran if row["dtype"] == dtype and row["form"] in family]
            assert len({row["output_hash"] for row in members}) == 1
    assert len(result["properties"]) == 16 and len(rows_of(result, "attention")) == 4


def test_the_forms_agree_on_one_table_and_part_on_their_own_recipes(cli):
    rows = cli.json("check", "--only", "equivalence")["equivalence"]
    shared = [r for r in rows if r["group"] == "one table" and {r["a"], r["b"]} <= DOCUMENT_FORMS]
    assert [row["differing"] for row in shared] == [0] * 6
    near, far = (
        r["distance"] for r in rows if (r["a"], r["b"]) == ("matrix", "split") and r["distance"]
    )
    assert near < 1e-4 and far > 0.1


def test_float32_recipes_lose_accuracy_with_position(cli):
    result = cli.json("check", "--only", "recipes,attention", "--dtype", "f32")
    errors = {row["recipe"]: row["error"] for row in rows_of(result, "positions")}
    drift = {row["label"]: row["error"] for row in result["drift"] if row["shift"] == 2**24}
    assert all(len(bands) == 12 and all(bands) for bands in errors.values())
    assert max(errors["exact"]) < 4 * 2.0**-24 and drift["exact"] < 1e-5
    for recipe in "f32-exp", "f32-power":
        assert errors[recipe][0] < 1e-6 and errors[recipe][-1] > 0.1 and drift[recipe] > 0.01


def test_a_seed_fixes_the_inputs(cli):
    def hashes(seed):
        result = cli.json(
            "check", "--case", "model-40", "--form", "fused", "--isa", "scalar", "--seed", seed
        )
        return [(row["input_hash"], row["output_hash"]) for row in result["accuracy"]]

    assert hashes(5) == hashes(5)
    assert not set(hashes(5)) & set(hashes(6))


def test_an_isa_that_cannot_run_is_no_pass(cli):
    absent = next(row["isa"] for row in cli.json("list")["implementations"] if not row["runs_here"])
    text = cli("check", "--isa", absent, status=3).stdout
    assert "not run" in text and "inconclusive" in text


def test_the_text_has_every_table(cli):
    text = cli("check", "--form", "matrix,split", "--dtype", "f32").stdout
    for words in "Against the oracle", "same bits", "below 2^24", "length is kept", "shift of 4096":
        assert words in text
    assert text.endswith("pass\n")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--form", "fast"), "fused"),
        (("--only", "all"), "kernels"),
        (("--case", "width-9999"), "width-9999"),
        (("--theta", 5e5), "--plugin"),
        (("--require", "exact"), "--plugin"),
    ],
)
def test_bad_options_are_refused(cli, options, cause):
    assert cause in cli.refusal("check", *options)
