// The columns of --plot, and whether they can be drawn.
#ifndef APP_PLOT_CHOICE_H
#define APP_PLOT_CHOICE_H

#include "input/options/request.h"
#include "picture/plot.h"

// `drawn` says that the request's format is that of a picture.
bool choose_plot(const Request *request, bool drawn, Plot *plot, Problem *problem);

#endif
