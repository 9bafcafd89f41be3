/* tests/peers/agree_models.py runs every row of these tables against transformers. */
#include "io/models.h"

#include "io/count.h"

#include <string.h>

#define HALF ROPELAB_HALF
#define ADJACENT ROPELAB_ADJACENT
#define TO_HALF ROPELAB_ADJACENT_TO_HALF
#define KEYS(...) .defaults = "{" #__VA_ARGS__ "}"

static const layer_kind gemma_layers[] = {
    {"full_attention", "full_attention", "rope_theta", true},
    {"sliding_attention", "sliding_attention", "rope_local_base_freq", false},
    {0},
};
static const layer_kind modernbert_layers[] = {
    {"full_attention", "full_attention", "global_rope_theta", true},
    {"sliding_attention", "sliding_attention", "local_rope_theta", true},
    {0},
};
static const layer_kind olmo_layers[] = {
    {"full_attention", "full_attention", "rope_theta", true},
    {"sliding_attention", "sliding_attention", "default_theta", false},
    {0},
};
static const layer_kind deepseek_layers[] = {
    {"main", "main", "rope_theta", false},
    {"compress", "compress", "compress_rope_theta", true},
    {"sliding_attention", "main", "rope_theta", false},
    {"compressed_sparse_attention", "compress", "compress_rope_theta", true},
    {"heavily_compressed_attention", "compress", "compress_rope_theta", true},
    {0},
};

/* clang-format off */
static const model models[] = {
    {"apertus",           HALF,     0, KEYS("rope_theta": 12e6, "rope_parameters": {
        "rope_type": "llama3", "rope_theta": 12e6, "factor": 8, "low_freq_factor": 1,
        "high_freq_factor": 4, "original_max_position_embeddings": 8192})},
    {"arcee",             HALF,     0, KEYS()},
    {"bitnet",            HALF,     0, KEYS("rope_theta": 5e5)},
    {"codegen",           ADJACENT, FIXED_LADDER, KEYS("rotary_dim": 64)},
    {"cohere",            ADJACENT, 0, KEYS("rope_theta": 5e5)},
    {"cohere2",           ADJACENT, FULL_IS_STILL, KEYS()},
    {"deepseek_v2",       ADJACENT, 0, KEYS("qk_nope_head_dim": 128, "qk_rope_head_dim": 64)},
    {"deepseek_v3",       TO_HALF,  0, KEYS("qk_nope_head_dim": 128, "qk_rope_head_dim": 64,
        "rope_interleave": true)},
    {"deepseek_v32",      TO_HALF,  0, KEYS("qk_nope_head_dim": 128, "qk_rope_head_dim": 64)},
    {"deepseek_v4",       ADJACENT, PARTIAL, KEYS("head_dim": 512, "qk_rope_head_dim": 64,
        "compress_rope_theta": 16e4, "attention_factor": 1), deepseek_layers},
    {"dots1",             HALF,     0, KEYS()},
    {"ernie4_5",          ADJACENT, 0, KEYS("head_dim": 128, "rope_theta": 5e5)},
    {"ernie4_5_moe",      ADJACENT, 0, KEYS("rope_theta": 5e5)},
    {"eurobert",          HALF,     0, KEYS()},
    {"exaone4",           HALF,     FULL_IS_STILL, KEYS()},
    {"falcon",            HALF,     0, KEYS()},
    {"falcon_h1",         HALF,     0, KEYS()},
    {"gemma",             HALF,     0, KEYS("head_dim": 256)},
    {"gemma2",            HALF,     0, KEYS("head_dim": 256)},
    {"gemma3",            HALF,     0, KEYS("head_dim": 256, "rope_theta": 1e6), gemma_layers},
    {"gemma3n",           HALF,     0, KEYS("head_dim": 256, "rope_theta": 1e6), gemma_layers},
    {"gemma4",            HALF,     0, KEYS("head_dim": 256, "global_head_dim": 512,
        "rope_parameters": {"sliding_attention": {"rope_theta": 1e4}, "full_attention": {
        "rope_type": "proportional", "rope_theta": 1e6, "partial_rotary_factor": 0.25}})},
    {"glm",               ADJACENT, PARTIAL, KEYS("head_dim": 128, "partial_rotary_factor": 0.5)},
    {"glm4",              ADJACENT, PARTIAL, KEYS("head_dim": 128, "partial_rotary_factor": 0.5)},
    {"glm4_moe",          HALF,     PARTIAL, KEYS("partial_rotary_factor": 0.5)},
    {"glm4_moe_lite",     TO_HALF,  0, KEYS("qk_nope_head_dim": 192, "qk_rope_head_dim": 64,
        "rope_interleave": true)},
    {"glm4v",             ADJACENT, PARTIAL, KEYS("mrope_section": [8, 12, 12])},
    {"glm4v_moe",         HALF,     PARTIAL, KEYS("mrope_section": [8, 12, 12],
        "partial_rotary_factor": 0.5)},
    {"glm4v_vision",      HALF,     ROW_COLUMN, KEYS()},
    {"glm_moe_dsa",       TO_HALF,  0, KEYS("qk_nope_head_dim": 192, "qk_rope_head_dim": 64)},
    {"gpt_neox",          HALF,     PARTIAL, KEYS("rotary_emb_base": 1e4, "rotary_pct": 0.25)},
    {"gpt_oss",           HALF,     0, KEYS("head_dim": 64, "rope_theta": 15e4, "rope_parameters": {
        "rope_type": "yarn", "factor": 32, "truncate": false,
        "original_max_position_embeddings": 4096})},
    {"gptj",              ADJACENT, FIXED_LADDER, KEYS("rotary_dim": 64)},
    {"granite",           HALF,     0, KEYS()},
    {"granitemoe",        HALF,     0, KEYS()},
    {"granitemoehybrid",  HALF,     0, KEYS("position_embedding_type": "nope")},
    {"helium",            ADJACENT, 0, KEYS("head_dim": 128, "rope_theta": 1e5)},
    {"hunyuan_v1_dense",  HALF,     0, KEYS("alpha": null)},
    {"hunyuan_v1_moe",    HALF,     0, KEYS("alpha": null)},
    {"lfm2",              HALF,     0, KEYS("rope_theta": 1e6)},
    {"lfm2_moe",          HALF,     0, KEYS("rope_theta": 1e6)},
    {"llama",             HALF,     0, KEYS()},
    {"llama4",            ADJACENT, FULL_IS_STILL, KEYS("head_dim": 128, "rope_theta": 5e5)},
    {"minicpm3",          HALF,     0, KEYS("qk_nope_head_dim": 64, "qk_rope_head_dim": 32)},
    {"minimax",           HALF,     0, KEYS("rope_theta": 1e6)},
    {"minimax_m2",        HALF,     PARTIAL, KEYS("head_dim": 128, "rope_theta": 5e6)},
    {"ministral",         HALF,     0, KEYS()},
    {"ministral3",        HALF,     0, KEYS("head_dim": 128, "rope_parameters": {
        "rope_type": "yarn", "rope_theta": 1e6, "factor": 16, "mscale": 1, "mscale_all_dim": 1,
        "original_max_position_embeddings": 16384})},
    {"mistral",           HALF,     0, KEYS()},
    {"mixtral",           HALF,     0, KEYS("rope_theta": 1e6)},
    {"mllama",            HALF,     0, KEYS("rope_theta": 5e5)},
    {"modernbert",        HALF,     0, KEYS("global_rope_theta": 16e4), modernbert_layers},
    {"moshi",             HALF,     0, KEYS()},
    {"nanochat",          HALF,     CLOCKWISE, KEYS()},
    {"nemotron",          HALF,     PARTIAL, KEYS("partial_rotary_factor": 0.5)},
    {"nomic_bert",        HALF,     0, KEYS("rope_theta": 1e3)},
    {"olmo",              HALF,     0, KEYS()},
    {"olmo2",             HALF,     0, KEYS()},
    {"olmo3",             HALF,     0, KEYS("rope_theta": 5e5, "default_theta": 5e5), olmo_layers},
    {"olmoe",             HALF,     0, KEYS()},
    {"persimmon",         HALF,     PARTIAL, KEYS("partial_rotary_factor": 0.5)},
    {"phi",               HALF,     PARTIAL, KEYS("partial_rotary_factor": 0.5)},
    {"phi3",              HALF,     PARTIAL | YARN_IS_LONG,
        KEYS("original_max_position_embeddings": 4096)},
    {"qwen2",             HALF,     0, KEYS()},
    {"qwen2_5_vl",        HALF,     0, KEYS("rope_theta": 1e6, "mrope_section": [16, 24, 24])},
    {"qwen2_5_vl_vision", HALF,     ROW_COLUMN, KEYS()},
    {"qwen2_moe",         HALF,     0, KEYS()},
    {"qwen2_vl",          HALF,     0, KEYS("rope_theta": 1e6, "mrope_section": [16, 24, 24])},
    {"qwen2_vl_vision",   HALF,     ROW_COLUMN, KEYS("embed_dim": 1280)},
    {"qwen3",             HALF,     0, KEYS("head_dim": 128)},
    {"qwen3_5",           HALF,     PARTIAL | AXES_IN_TURN, KEYS("head_dim": 256,
        "partial_rotary_factor": 0.25, "mrope_section": [11, 11, 10])},
    {"qwen3_5_moe",       HALF,     PARTIAL | AXES_IN_TURN, KEYS("head_dim": 256,
        "partial_rotary_factor": 0.25, "mrope_section": [11, 11, 10])},
    {"qwen3_5_moe_vision", HALF,    ROW_COLUMN, KEYS()},
    {"qwen3_5_vision",    HALF,     ROW_COLUMN, KEYS()},
    {"qwen3_moe",         HALF,     0, KEYS()},
    {"qwen3_next",        HALF,     PARTIAL, KEYS("head_dim": 256, "partial_rotary_factor": 0.25)},
    {"qwen3_vl",          HALF,     AXES_IN_TURN, KEYS("head_dim": 128, "rope_theta": 5e5,
        "mrope_section": [24, 20, 20])},
    {"qwen3_vl_moe",      HALF,     AXES_IN_TURN, KEYS("rope_theta": 5e5,
        "mrope_section": [24, 20, 20])},
    {"qwen3_vl_moe_vision", HALF,   ROW_COLUMN, KEYS()},
    {"qwen3_vl_vision",   HALF,     ROW_COLUMN, KEYS()},
    {"seed_oss",          HALF,     0, KEYS("head_dim": 128)},
    {"smollm3",           HALF,     0, KEYS("rope_theta": 2e6)},
    {"stablelm",          HALF,     PARTIAL, KEYS("partial_rotary_factor": 0.25)},
    {"starcoder2",        HALF,     0, KEYS()},
};

static const char *const without_rope[] = {
    "albert", "bart", "bert", "biogpt", "bloom", "clip", "deberta", "deberta-v2", "dinov2",
    "distilbert", "electra", "falcon_mamba", "gpt2", "gpt_bigcode", "gpt_neo", "jamba", "mamba",
    "mamba2", "marian", "mbart", "mpnet", "mpt", "mt5", "nemotron_h", "opt", "roberta", "rwkv",
    "siglip", "t5", "vit", "whisper", "xglm", "xlm-roberta", "xlnet",
};
/* clang-format on */

static bool names(const char *type, const char *family) {
    const size_t length = strlen(family);
    return !strncmp(type, family, length) && (!type[length] || !strcmp(type + length, "_text") ||
                                              !strcmp(type + length, "_text_model"));
}

const model *model_find(const char *type) {
    for (int i = 0; i < COUNT(models); i++)
        if (names(type, models[i].type))
            return &models[i];
    return NULL;
}

bool model_lacks_rope(const char *type) {
    for (int i = 0; i < COUNT(without_rope); i++)
        if (names(type, without_rope[i]))
            return true;
    return false;
}
