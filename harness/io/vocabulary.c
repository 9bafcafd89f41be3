/* Options whose value is one of a few words. */
#include "io/count.h"
#include "io/options.h"

#include <string.h>

/* Enumerations need not be int, so each of the library's name functions gets a wrapper. */
#define VOCABULARY(noun, count)                 \
    static const char *noun##_word(int index) { \
        return ropelab_##noun##_name(index);    \
    }                                           \
    const vocabulary noun##_words = {noun##_word, count}

VOCABULARY(dtype, ROPELAB_DTYPES);
VOCABULARY(form, ROPELAB_FORMS);
VOCABULARY(isa, ROPELAB_ISAS);
VOCABULARY(recipe, ROPELAB_RECIPES);
VOCABULARY(pairing, ROPELAB_PAIRINGS);
VOCABULARY(schedule, ROPELAB_SCHEDULES);

static const char *usual_spelling(const vocabulary *words, const char *word) {
    static const struct {
        const vocabulary *words;
        const char *other, *usual;
    } spellings[] = {
        {&pairing_words, "interleaved", "adjacent"},
        {&pairing_words, "gptj", "adjacent"},
        {&pairing_words, "neox", "half"},
        {&dtype_words, "float64", "f64"},
        {&dtype_words, "float32", "f32"},
        {&dtype_words, "float16", "f16"},
        {&dtype_words, "bfloat16", "bf16"},
    };
    for (int i = 0; i < COUNT(spellings); i++)
        if (spellings[i].words == words && !strcmp(spellings[i].other, word))
            return spellings[i].usual;
    return word;
}

bool vocabulary_find(const vocabulary *words, const char *key, const char *word, int *index,
                     reason *why) {
    const char *usual = usual_spelling(words, word);
    for (int i = 0; i < words->count; i++)
        if (words->name(i) && !strcmp(words->name(i), usual)) {
            *index = i;
            return true;
        }
    reason_format(why, "unknown %s '%.200s'; the choices are:", option_spell(key).text, word);
    for (int i = 0; i < words->count; i++)
        if (words->name(i))
            reason_format(why, "%s %s", why->text, words->name(i));
    return false;
}

bool option_choice(const json_t *options, const char *key, const vocabulary *words, int *index,
                   reason *why) {
    const char *word = option_text(options, key, NULL);
    return !word || vocabulary_find(words, key, word, index, why);
}
