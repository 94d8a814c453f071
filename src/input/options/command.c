#include "input/options/command.h"

#include "input/options/option.h"
#include "input/options/scene_file.h"

#include <getopt.h>

// What getopt_long returns for the first option of the table.
enum { FIRST_LONG = 256 };

#define USAGE "Usage: bounce [OPTION]... [FILE]...\n"

enum { LINE_WIDTH = 80 };

typedef struct {
    const Option *option;
    const char *value;
} Call;

typedef ARRAY(Call) Calls;

// The table, as getopt_long wants it.
typedef struct {
    struct option names[OPTIONS_MAX];
    char letters[2 * OPTIONS_MAX + 3];
} Grammar;

static void grammar_build(Grammar *grammar) {
    *grammar = (Grammar){.letters = "+:"}; // keep the order, and leave the messages to us
    size_t length = 2;
    for (int i = 0; options[i].name; i++) {
        grammar->names[i] = (struct option){
            options[i].name, options[i].value ? required_argument : no_argument, NULL, FIRST_LONG + i};
        if (options[i].letter)
            grammar->letters[length++] = options[i].letter;
        if (options[i].letter && options[i].value)
            grammar->letters[length++] = ':';
    }
}

// getopt_long also takes abbreviations, which a new option could make ambiguous.
static const Option *identify(int code, const char *word, Problem *problem) {
    const bool is_long = word[1] == '-', complaint = code == '?' || code == ':';
    const char *start = word + 1 + is_long;
    const Slice name = {start, start + strcspn(start, "=")};
    const Option *option = is_long ? option_by_name(name) : option_by_letter(complaint ? optopt : code);
    const Option *one_dash_short = is_long || slice_length(name) < 2 ? NULL : option_by_name(name);
    if (one_dash_short)
        problem_set(problem, STATUS_WRONG, "'%.60s' needs two dashes: --%s", word, one_dash_short->name);
    else if (!option && !is_long)
        problem_set(problem, STATUS_WRONG, "unknown option '%.60s'; %s", word,
                    strchr("0123456789.", word[1]) ? "join a vector's numbers with commas, as in 1,-2"
                                                   : "'bounce --help' lists them");
    else if (!option || (is_long && strncmp(start, option->name, strlen(option->name)) != 0))
        option_refuse_unknown(name, "--", problem);
    else if (option->value && (complaint || strncmp(optarg, "--", 2) == 0))
        problem_set(problem, STATUS_WRONG, "--%s needs a value: %s", option->name, option->value);
    else if (complaint)
        problem_set(problem, STATUS_WRONG, "--%s takes no value", option->name);
    else
        return option;
    return NULL;
}

// Operands are taken here, since C libraries differ on options that follow a lone "-".
static bool list_calls(int argc, char **argv, Calls *calls, Problem *problem) {
    Grammar grammar;
    grammar_build(&grammar);
    for (bool only_files = false; optind < argc;) {
        const char *word = argv[optind];
        Call call = {option_by_letter('f'), word};
        if (!only_files && strcmp(word, "--") == 0) {
            only_files = true;
            optind++;
            continue;
        }
        if (only_files || word[0] != '-' || word[1] == '\0') {
            optind++;
        } else {
            call.option =
                identify(getopt_long(argc, argv, grammar.letters, grammar.names, NULL), word, problem);
            if (!call.option)
                return false;
            call.value = call.option->value ? optarg : "";
        }
        ARRAY_PUSH(*calls, call);
    }
    return true;
}

static bool apply_calls(const Calls *calls, Request *request, Problem *problem) {
    ARRAY_EACH(const Call, call, *calls) {
        if (call->option->group == GROUP_OTHER && call->option->effect == SET_ACTION) // --help, --version
            return option_apply(call->option, slice_of(""), request, problem);
        request->aims |= call->option->effect == SET_AIM; // which changes what --bounces may be
        request->framing.window_is_typed |= strcmp(call->option->name, "window") == 0;
    }
    ARRAY_EACH(const Call, call, *calls)
        if (call->option->effect == READ_FILE && !scene_file_load(call->value, request, problem))
            return false;
    request->launch.precedence++;
    ARRAY_EACH(const Call, call, *calls)
        if (!option_apply(call->option, slice_trimmed(slice_of(call->value)), request, problem))
            return LOCATE(problem, "--%s", call->option->name);
    return request_finish(request, problem);
}

bool command_read(int argc, char **argv, Request *request, Problem *problem) {
    Calls calls = {0};
    request->warns = true;
    const bool ok = list_calls(argc, argv, &calls, problem) && apply_calls(&calls, request, problem);
    free(calls.items);
    return ok;
}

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
