/* Reads one person a line, as name=value words, and prints each result as JSON. It is both C99 and C++.
 * fields.inc has a FIELD(name, parser) for each answer. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "glyscreen.h"

static glyscreen_number number(const char *text) {
    if (!strcmp(text, "HI")) return glyscreen_hi();
    if (!strcmp(text, "LO")) return glyscreen_lo();
    return glyscreen_value(strtod(text, NULL));
}

/* Anything else becomes 3, which is outside each enum but is a value that C++ lets it hold. */
static glyscreen_yes_no yes_no(const char *text) {
    return !strcmp(text, "true") ? GLYSCREEN_YES : !strcmp(text, "false") ? GLYSCREEN_NO : (glyscreen_yes_no)3;
}

static glyscreen_sex sex(const char *text) {
    return !strcmp(text, "male") ? GLYSCREEN_SEX_MALE : !strcmp(text, "female") ? GLYSCREEN_SEX_FEMALE : (glyscreen_sex)3;
}

static void print_risk(const char *name, glyscreen_risk risk) {
    if (risk.applies) printf(",\"%s\":%.17g", name, risk.value);
    else printf(",\"%s\":null", name);
}

static void print_codes(const char *name, const bool *raised, const char *const *codes, int count) {
    printf(",\"%s\":[", name);
    for (int i = 0, printed = 0; i < count; i++) {
        if (raised[i]) printf("%s\"%s\"", printed++ ? "," : "", codes[i]);
    }
    printf("]");
}

int main(void) {
    const glyscreen_code_names *codes = glyscreen_codes();
    char line[4096];
    while (fgets(line, sizeof line, stdin)) {
        glyscreen_answers answers;
        memset(&answers, 0, sizeof answers);
        for (char *key = strtok(line, " =\n"); key; key = strtok(NULL, " =\n")) {
            const char *value = strtok(NULL, " =\n");
#define FIELD(name, parser) if (!strcmp(key, #name)) answers.name = parser(value);
#include "fields.inc"
        }
        glyscreen_result result = glyscreen_screen(&answers);
        printf("{\"action\":\"%s\",\"test_due\":%s", codes->action[result.action], result.test_due ? "true" : "false");
        if (result.risk.applies) printf(",\"band\":\"%s\"", codes->band[result.band]);
        else printf(",\"band\":null");
        print_risk("risk", result.risk);
        print_risk("missed_risk", result.missed_risk);
        print_risk("future_risk", result.future_risk);
        print_risk("random_risk", result.random_risk);
        print_codes("reasons", result.reasons, codes->reason, GLYSCREEN_REASON_COUNT);
        print_codes("problems", result.problems, codes->field, GLYSCREEN_FIELD_COUNT);
        print_codes("first_steps", result.first_steps, codes->first_step, GLYSCREEN_FIRST_STEP_COUNT);
        print_codes("advice", result.advice, codes->advice, GLYSCREEN_ADVICE_COUNT);
        puts("}");
    }
    return 0;
}
