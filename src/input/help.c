#include "input/help.h"

#include "input/setting.h"

enum { LINE_WIDTH = 80 };

#define PURPOSE "Print the exact path of a ball among surfaces, as a table or a picture.\n"

#define EXAMPLES                                                                                             \
    "  bounce --plane 0,1,0 --vel 1,-2,1 --events\n"                                                         \
    "  bounce --plane 0,1 --pos 0,2 --vel 1,0 -g 9.81 -e 0.8 --format svg >drop.svg\n"                       \
    "  bounce --box 0,0:2,1 --pos 0.5,0.3 --speed 1 --aim 1.7,0.8 -n 2\n"

void help_print_summary(FILE *out) {
    fputs(USAGE PURPOSE "\n" EXAMPLES "\n"
                        "Ball      --pos X,Y[,Z]  --vel X,Y[,Z]  --speed S  --angle DEGREES  -r RADIUS\n"
                        "          --spin W  --ball P (one more ball)\n"
                        "World     -g GRAVITY  -e RESTITUTION  --friction MU  --rolling MU  --drag K\n"
                        "Surfaces  --plane NORMAL[:at=P]  --wall P1:P2...  --box MIN:MAX  --circle C:R\n"
                        "          --sphere C:R  --mesh FILE; each takes :name=NAME, :stop and more\n"
                        "Run       -t TIME (10)  -n BOUNCES  --dt TIME between samples (0.1)\n"
                        "Output    --events (no samples)  --last (one row)  -c COLUMN,...  -p DIGITS\n"
                        "          --format csv|tsv|jsonl|gnuplot|svg  --plot COLUMN,COLUMN\n"
                        "Shots     --sweep NAME:FROM:TO:COUNT  --shots FILE  --aim P\n"
                        "          --fit FILE --free NAME,...\n"
                        "\n"
                        "A scene FILE has one option a line, without its dashes.\n"
                        "'bounce --help' lists every option; 'man bounce-recipes' has more examples.\n",
          out);
}

static const struct {
    const char *title, *footnote;
} groups[GROUPS] = {
    [GROUP_BALL] = {"The ball",
                    "  With :relative, W is the spin of a shot along +x, and turns with each shot.\n"},
    [GROUP_WORLD] = {"The world",
                     "  E may be a formula of v, the speed into the surface; K and M of the air speed\n"
                     "  u, the spin w and the radius r.\n"},
    [GROUP_SURFACES] = {"Surfaces",
                        " :stop (ends the run) and :sensor (not\n"
                        "  solid; reports each crossing). It moves by :move=X,Y[,Z] and :turn=DEGREES,\n"
                        "  formulas of the time t, with :pivot=P and :axis=N. :kick=S speeds up each\n"
                        "  rebound, and :breaks[=N] takes it away after N bounces. :revolve turns a 2D\n"
                        "  surface about the y axis, into a cone, a cup or a hoop.\n"},
    [GROUP_BALLS] = {"Several balls",
                     "  Both take :radius=R, :mass=M and :inertia=K, and --ball :vel=V, :spin=W and\n"
                     "  :name=NAME. Without --pos, the first is the ball that options act on.\n"},
    [GROUP_RUN] = {"The run", ""},
    [GROUP_PICTURE] = {"The picture of a scene", ""},
    [GROUP_OUTPUT] = {"Output",
                      "  The columns are t,x,y,z,vx,vy,vz,event,surface, and on request nx,ny,nz,\n"
                      "  px,py,pz,incidence,impact,face,part,wx,wy,wz,speed,energy,distance,bounces,\n"
                      "  mass,radius,arclength,sine,force,lyapunov,uncertainty. Several balls add ball.\n"},
    [GROUP_SHOTS] = {"Many shots",
                     "\n  and any variable. A file may have shot for a label.\n"
                     "  The table gains shot and each sweep_NAME.\n"
                     "  --aim finds directions for a --speed, or speeds for an --angle; :flat keeps to\n"
                     "  the floor, and :ball=NAME sends that ball there. It prints shot,vx,vy,vz,\n"
                     "  angle,t,bounces,path,miss, soonest first.\n"},
    [GROUP_OTHER] = {"Other", ""},
};

static void print_option(FILE *out, const Setting *option) {
    char call[64];
    snprintf(call, sizeof call, "--%s %s", option->name, option->form ? option->form : "");
    if (option->letter)
        fprintf(out, "  -%c, %-22s %s", option->letter, call, option->help);
    else
        fprintf(out, "  %-26s %s", call, option->help);
    if (option->usual)
        fprintf(out, " (%s)", option->usual);
    fputc('\n', out);
}

// On a new line with this indent, if it does not fit after `width` characters. Returns the new width.
static int print_word(FILE *out, const char *word, int width, int indent) {
    if (width + 1 + (int)strlen(word) < LINE_WIDTH)
        return width + fprintf(out, " %s", word);
    return fprintf(out, "\n%*s%s", indent, "", word) - 1;
}

// Two footnotes begin with a list from the table.
static void print_footnote(FILE *out, SettingGroup group) {
    if (group == GROUP_SURFACES) {
        int width = fprintf(out, "  Any surface takes :name=NAME,");
        for (const Setting *setting = settings; setting->name; setting++)
            if (setting->flags & IS_MATERIAL) {
                char word[64];
                snprintf(word, sizeof word, ":%s=%s,", setting->name, setting->form);
                width = print_word(out, word, width, 2);
            }
    } else if (group == GROUP_SHOTS) {
        int width = fprintf(out, "  Names:");
        for (Parameter parameter = 0; parameter < PARAMETERS; parameter++)
            width = print_word(out, own_parameters.names[parameter], width, 4);
    }
    fputs(groups[group].footnote, out);
}

void help_print_all(FILE *out) {
    fputs(USAGE PURPOSE "A vector is X,Y or X,Y,Z. A FILE has one option a line, without its dashes.\n"
                        "A number may be a formula, like sqrt(3)/2. Defaults are in brackets.\n",
          out);
    for (SettingGroup group = 0; group < GROUPS; group++) {
        fprintf(out, "\n%s:\n", groups[group].title);
        for (const Setting *option = settings; option->name; option++)
            if (option->group == group && option->help)
                print_option(out, option);
        print_footnote(out, group);
    }
    fputs("\nExamples:\n" EXAMPLES "  bounce --plane 0,1 --pos 0,2 --vel 1,0 -g 9.81 -e 0.8 --dt 1/60\n"
          "  bounce --ellipse 0,0:5:3 --vel 2,1 -n 1000 --last -c x,y,uncertainty\n"
          "\nStatus: 0 done, 1 a file or the run failed, 2 a wrong call or scene,\n"
          "3 --aim or --fit found nothing.\n"
          "More in bounce(1), bounce-scene(5), bounce-physics(7) and bounce-recipes(7).\n",
          out);
}
