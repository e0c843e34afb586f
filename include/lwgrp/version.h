/** @file
 * The library's version.
 */
#ifndef LWGRP_VERSION_H
#define LWGRP_VERSION_H

/** The major version, which is also the shared library's. */
#define LWGRP_VERSION_MAJOR 3
/** The minor version; it grows when functions are added. */
#define LWGRP_VERSION_MINOR 0
/** The patch version; it grows with corrections. */
#define LWGRP_VERSION_PATCH 0
/** The version as one number, for comparisons: 20103 is 2.1.3. */
#define LWGRP_VERSION \
    (LWGRP_VERSION_MAJOR * 10000 + LWGRP_VERSION_MINOR * 100 + LWGRP_VERSION_PATCH)

#endif
