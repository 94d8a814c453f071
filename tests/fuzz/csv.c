// Reads the bytes as a --shots table, and checks that each label survives being written and read again.
#include "fuzz/fuzz.h"

#include "input/shots_file.h"
#include "output/table.h"

#include <stdlib.h>
#include <string.h>

static const char *const others[] = {"t", "event", NULL};

static void check_label(const char *label) {
    const size_t size = 2 * strlen(label) + 32;
    char *text = malloc(size);
    if (!text)
        return;
    Buffer out = buffer_on(text, size, NULL, NULL);
    buffer_write(&out, "x,shot\n1,");
    label_write_csv(&out, label);
    FILE *file = fmemopen(text, (size_t)(out.at - text), "r");
    ShotsReader shots;
    ShotRow row;
    Problem problem;
    if (!shots_open(&shots, file, "label", &(TableForm){own_parameters, .passed_over = others}, false,
                    &problem) ||
        shots_read(&shots, &row, &problem) != READ_ONE || !row.label || strchr("=@", *row.label))
        abort();
    shots_close(&shots);
    fclose(file);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *file = fmemopen((void *)data, size, "r");
    if (!file)
        return 0;
    ShotsReader shots;
    ShotRow row;
    Problem problem;
    bool more = shots_open(&shots, file, "fuzz.csv", &(TableForm){own_parameters, .passed_over = others},
                           false, &problem);
    while (more && (more = shots_read(&shots, &row, &problem) == READ_ONE)) {
        for (Parameter parameter = 0; parameter < PARAMETERS; parameter++)
            if (variation_has(&row.values, parameter) && !isfinite(row.values.value[parameter]) &&
                !(parameter_setting(parameter)->flags & MAY_BE_INFINITE))
                abort();
        if (row.label && !strchr(row.label, '\x1a')) // which ends a DOS file
            check_label(row.label);
    }
    shots_close(&shots);
    fclose(file);
    return 0;
}
