/* The blocking form of every collective. */
#ifndef LAYER_COLLECTIVE_BLOCKING_H
#define LAYER_COLLECTIVE_BLOCKING_H

#include "collective/collective.h"

int run_collective(communicator *comm, const collective_kind *kind, const collective *call);

#endif
