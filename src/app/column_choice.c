#include "app/column_choice.h"

#define DEFAULT_COLUMNS "t,x,y,z,vx,vy,vz,event,surface"
#define AIM_COLUMNS "shot,vx,vy,vz,angle,t,bounces,path,miss"

static bool is_swept(const Sweeps *sweeps, Parameter parameter) {
    return sweeps_parameters(sweeps) >> parameter & 1;
}

static bool check_column(const Request *request, Column column, Problem *problem) {
    const char *name = column_names[column];
    if (column >= COLUMN_SWEEP)
        return is_swept(&request->sweeps, (Parameter)(column - COLUMN_SWEEP)) ||
               REFUSE(problem, "%s needs --sweep %s:FROM:TO:COUNT, or a --vary of that name", name,
                      parameter_names[column - COLUMN_SWEEP]);
    if (column >= COLUMN_ANGLE && is_swept(&request->sweeps, parameter_by_name(slice_of(name))))
        return REFUSE(problem, "%s is a column of --aim; did you mean 'sweep_%s'?", name, name);
    if (request->shot.schedule.stepped &&
        (column == COLUMN_FORCE || column == COLUMN_LYAPUNOV || column == COLUMN_UNCERTAINTY))
        return REFUSE(problem, "%s needs the exact solver; leave out --stepped", name);
    if (!request->aims)
        return column < COLUMN_ANGLE || REFUSE(problem, "%s needs --aim", name);
    return column <= COLUMN_VZ || (column >= COLUMN_WX && column <= COLUMN_SPEED) ||
           column >= COLUMN_BOUNCES ||
           REFUSE(problem, "%s does not apply to --aim; it has " AIM_COLUMNS ",x,y,z,wx,wy,wz,speed,heading",
                  name);
}

// As a --shots table, an aim's velocities cancel the --heading, so they need the spin that it has turned.
static const char *usual_columns(const Request *request) {
    if (!request->aims)
        return shot_ball_count(&request->shot) > 1 ? DEFAULT_COLUMNS ",ball" : DEFAULT_COLUMNS;
    const Vec3 spin = request->shot.ball.spin;
    return request->goal.heading != 0 && (spin.x != 0 || spin.z != 0) ? AIM_COLUMNS ",wx,wy,wz" : AIM_COLUMNS;
}

bool choose_columns(const Request *request, const char *list, Columns *columns, Problem *problem) {
    if (!columns_parse(list ? list : usual_columns(request), sweeps_parameters(&request->sweeps), columns,
                       problem))
        return false;
    for (size_t i = 0; i < columns->count; i++)
        if (!check_column(request, columns->items[i], problem))
            return false;
    if (list || !request_has_many_shots(request))
        return true;
    ARRAY_PUSH(*columns, COLUMN_SHOT);
    for (int i = 0; i < request->sweeps.count; i++)
        ARRAY_PUSH(*columns, (Column)(COLUMN_SWEEP + (unsigned)request->sweeps.at[i].parameter));
    return true;
}
