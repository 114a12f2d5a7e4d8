// Included before every file of a model and of Verilator's runtime. It hands
// the runtime's printing and its ways of ending the process to shim.cc.
#ifndef VMODEL_PRELUDE_H
#define VMODEL_PRELUDE_H

#include <cstdarg>

int vmodel_printf(const char* format, ...);
int vmodel_vprintf(const char* format, va_list args);

#define VL_PRINTF vmodel_printf
#define VL_VPRINTF vmodel_vprintf
#define VL_USER_FATAL
#define VL_USER_FINISH
#define VL_USER_STOP

#ifndef VMODEL_RUNTIME
#include "verilated.h"
#endif

#endif
