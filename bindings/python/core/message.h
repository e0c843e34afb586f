/* The base class of lwgrp.Message. */
#ifndef LWPY_MESSAGE_H
#define LWPY_MESSAGE_H

#include "call.h"

extern PyTypeObject lwpy_message_type;

/* The methods of Comm that make a message. */
extern PyMethodDef lwpy_matched_probe_methods[];

#endif
