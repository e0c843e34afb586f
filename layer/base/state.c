#include "base/state.h"

bool layer_is_on;
bool layer_is_threaded = true;
_Thread_local int depth_in_mpi __attribute__((tls_model("initial-exec")));
