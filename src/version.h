#ifndef VERSION_H
#define VERSION_H

// The Makefile reads this too.
#define VERSION "0.3.0"

#endif
