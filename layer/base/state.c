#include "base/state.h"

bool layer_is_on;
atomic_bool layer_is_threaded = true;
_Thread_local bool is_in_lwgrp;
