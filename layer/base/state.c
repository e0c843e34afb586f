#include "base/state.h"

bool layer_is_on, job_has_threads;
atomic_bool layer_is_threaded = true;
_Thread_local bool is_in_lwgrp;
