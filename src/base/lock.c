#include "base/lock.h"

bool lw_threaded;
