/* What the neighbourhood collectives need before they run. */
#ifndef LAYER_COLLECTIVE_NEIGHBOURS_H
#define LAYER_COLLECTIVE_NEIGHBOURS_H

#include "collective/collective.h"

/* Check that there is a topology, and give the group that carries the messages. */
int find_neighbourhood(communicator *comm, const lwgrp_comm **group);

#endif
