#include "input/options/help.h"

#include "input/options/option.h"

#define USAGE "Usage: bounce [OPTION]... [FILE]...\n"

enum { LINE_WIDTH = 80 };

static const char *const titles[GROUP_COUNT] = {
    [GROUP_BALL] = "The ball", [GROUP_WORLD] = "The world",     [GROUP_SURFACES] = "Surfaces",
    [GROUP_RUN] = "The run",   [GROUP_OUTPUT] = "Output",       [GROUP_SHOTS] = "Many shots",
    [GROUP_OTHER] = "Other",   [GROUP_BALLS] = "Several balls", [GROUP_PICTURE] = "The picture of a scene",
};

static const char *const footnotes[GROUP_COUNT] = {
    [GROUP_WORLD] =
        "  E may be a formula of v, the speed into the surface; K and M of the air speed\n  u, the spin w and the radius r.\n",
    [GROUP_SURFACES] = "  Any surface takes :name=NAME, :restitution=E, :friction=MU, :rolling=MU,\n"
                       "  :tangential=ET, :spin-friction=B, :stop (ends the run) and :sensor (not\n"
                       "  solid; reports each crossing). It moves by :move=X,Y[,Z] and :turn=DEGREES,\n"
                       "  formulas of the time t, with :pivot=P and :axis=N. :kick=S speeds up each\n"
                       "  rebound, and :breaks[=N] takes it away after N bounces. :revolve turns a 2D\n"
                       "  surface about the y axis, into a cone, a cup or a hoop.\n",
    [GROUP_BALLS] = "  Both take :radius=R, :mass=M and :inertia=K, and --ball :vel=V, :spin=W and\n"
                    "  :name=NAME. Without --pos, the first is the ball that options act on.\n",
    [GROUP_OUTPUT] = "  The columns are t,x,y,z,vx,vy,vz,event,surface, and on request nx,ny,nz,\n"
                     "  px,py,pz,incidence,impact,face,part,wx,wy,wz,speed,energy,distance,bounces,\n"
                     "  mass,radius,arclength,sine,force,lyapunov,uncertainty. Several balls add ball.\n",
    [GROUP_SHOTS] = "  A file may have shot for a label. The table gains shot and each sweep_NAME.\n"
                    "  --aim finds directions for a --speed, or speeds for an --angle; :flat keeps to\n"
                    "  the floor, and :ball=NAME sends that ball there. It prints shot,vx,vy,vz,\n"
                    "  angle,t,bounces,path,miss, soonest first.\n",
};

void help_print_usage(FILE *out) {
    fputs(USAGE "Try 'bounce --plane 0,1,0 --vel 1,-2,1', or 'bounce --help'.\n", out);
}

static void print_option(FILE *out, const Option *option) {
    char call[64];
    snprintf(call, sizeof call, "--%s %s", option->name, option->value ? option->value : "");
    if (option->letter)
        fprintf(out, "  -%c, %-22s %s\n", option->letter, call, option->help);
    else
        fprintf(out, "  %-26s %s\n", call, option->help);
}

static void print_parameters(FILE *out) {
    int width = fprintf(out, "  Names:");
    for (Parameter parameter = 0; parameter < PARAMETERS; parameter++) {
        if (width + 1 + (int)strlen(parameter_names[parameter]) >= LINE_WIDTH)
            width = fprintf(out, "\n   ") - 1;
        width += fprintf(out, " %s", parameter_names[parameter]);
    }
    fputc('\n', out);
}

void help_print(FILE *out) {
    fputs(USAGE "Print the exact path of a ball among surfaces, as a table or a picture.\n"
                "A vector is X,Y or X,Y,Z. A FILE has one option a line, without its dashes.\n"
                "A number may be a formula, like sqrt(3)/2. Defaults are in brackets.\n",
          out);
    for (OptionGroup group = 0; group < GROUP_COUNT; group++) {
        fprintf(out, "\n%s:\n", titles[group]);
        for (const Option *option = options; option->name; option++)
            if (option->group == group && option->help)
                print_option(out, option);
        if (group == GROUP_SHOTS)
            print_parameters(out);
        if (footnotes[group])
            fputs(footnotes[group], out);
    }
    fputs("\nExamples:\n"
          "  bounce --plane 0,1,0 --vel 1,-2,1 --events\n"
          "  bounce --plane 0,1 --pos 0,2 --vel 1,0 -g 9.81 -e 0.8 --dt 1/60\n"
          "  bounce --ellipse 0,0:5:3 --vel 2,1 -n 1000 --last -c x,y,uncertainty\n"
          "  bounce --box 0,0:4,3 --pos 1,2 --vel 2,1 -g 9.81 --format svg >path.svg\n"
          "  bounce --box 0,0:2,1 --pos 0.5,0.3 --speed 1 --aim 1.7,0.8 -n 2\n"
          "\nStatus: 0 done, 1 a file or the run failed, 2 a wrong call or scene,\n"
          "3 --aim found nothing.\n"
          "More in bounce(1), bounce-scene(5), bounce-physics(7) and bounce-recipes(7).\n",
          out);
}
