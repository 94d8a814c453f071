// What the readers assume of every row in the table of settings.
#include "app/app.h"
#include "harness/check.h"
#include "support/trial.h"

Test(settings, a_name_has_one_row_for_each_use) {
    for (const Setting *setting = settings; setting->name; setting++) {
        cr_assert_eq(setting_by_name(slice_of(setting->name), setting->uses), setting, "%s", setting->name);
        for (const Setting *other = settings; setting->letter && other < setting; other++)
            cr_assert_neq(other->letter, setting->letter, "%s", setting->name);
    }
}

Test(settings, the_parameters_are_the_rows_that_shots_may_set) {
    size_t count = 0;
    for (const Setting *setting = settings; setting->name; setting++) {
        if (!(setting->uses & IN_SHOTS))
            continue;
        const Parameter parameter = parameter_by_name(&own_parameters, slice_of(setting->name));
        cr_assert(parameter < PARAMETERS && parameter_setting(parameter) == setting, "%s", setting->name);
        // A shot has its own copy of only these two parts of the request.
        const bool ranked = setting->flags & IS_RANKED;
        const size_t part = ranked ? offsetof(Request, launch) : offsetof(Request, shot);
        cr_assert(setting->place - part < (ranked ? sizeof(Launch) : sizeof(Shot)), "%s", setting->name);
        count++;
    }
    cr_assert_eq(count, PARAMETERS);
}

Test(settings, each_default_can_be_read) {
    Request request;
    Problem problem;
    request_init(&request);
    for (const Setting *setting = settings; setting->name; setting++)
        cr_assert(!setting->usual || request_set(&request, setting, slice_of(setting->usual), &problem), "%s",
                  setting->name);
    cr_assert(request.shot.ball.inertia == 0.4 && request.shot.ball.position.y == 1);
    request_free(&request);
}

Test(settings, each_coefficient_of_a_material_is_printed_back_for_the_world_and_a_surface) {
    for (const Setting *setting = settings; setting->name; setting++) {
        if (!(setting->flags & IS_MATERIAL))
            continue;
        char option[64], surface[64], scene[128], printed[512];
        snprintf(option, sizeof option, "\n%s 0.25\n", setting->name);
        snprintf(surface, sizeof surface, "plane 0,1,0 %s=0.5\n", setting->name);
        snprintf(scene, sizeof scene, "%s%s", option, surface);
        Trial trial;
        FILE *file = fmemopen(printed, sizeof printed, "w");
        cr_assert(trial_read(&trial, scene) && scene_text_write(file, &trial.request, 0, &trial.problem));
        fclose(file);
        HOLDS(printed, option);
        HOLDS(printed, surface);
        trial_close(&trial);
    }
}
