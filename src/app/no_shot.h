// What --aim says when it has found nothing.
#ifndef APP_NO_SHOT_H
#define APP_NO_SHOT_H

#include "aim/aim.h"

// Always false.
bool report_no_shot(const Aim *aim, const Answer *answer, Problem *problem);

#endif
