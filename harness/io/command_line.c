/* Options spelt out for a shell. */
#include "io/options.h"

#include <stdlib.h>
#include <string.h>

void shell_word_print(FILE *out, const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789+,-./:=@_";
    if (*word && !word[strspn(word, plain)]) {
        fputs(word, out);
        return;
    }
    fputc('\'', out);
    for (; *word; word++)
        if (*word == '\'')
            fputs("'\\''", out);
        else
            fputc(*word, out);
    fputc('\'', out);
}

number_text number_spell(double value) {
    number_text number;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(number.text, sizeof number.text, "%.*g", digits, value);
        if (strtod(number.text, NULL) == value)
            break;
    }
    return number;
}

static void print_item(FILE *out, const json_t *item) {
    if (json_is_string(item))
        shell_word_print(out, json_string_value(item));
    else if (json_is_integer(item))
        fprintf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(item));
    else
        fputs(number_spell(json_number_value(item)).text, out);
}

char *options_command_line(const json_t *options) {
    char *line = NULL;
    size_t size;
    FILE *out = open_memstream(&line, &size);
    if (!out)
        return NULL;
    const char *key, *gap = "";
    json_t *value;
    json_object_foreach ((json_t *)options, key, value) {
        if (json_is_null(value) || json_is_false(value) || json_is_object(value))
            continue;
        fprintf(out, "%s%s", gap, option_spell(key).text);
        gap = " ";
        for (size_t i = 0; !json_is_true(value) && i < option_count(options, key); i++) {
            fputc(i ? ',' : ' ', out);
            print_item(out, option_item(options, key, i));
        }
    }
    fclose(out);
    return line;
}
