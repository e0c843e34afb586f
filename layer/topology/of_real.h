/* The topology of a real communicator, for its light children and for lwgrp's collectives on it. */
#ifndef LAYER_TOPOLOGY_OF_REAL_H
#define LAYER_TOPOLOGY_OF_REAL_H

#include "comm/communicator.h"

/* Local: copy it into the record, unless that has been done. */
int learn_topology(communicator *comm);

#endif
