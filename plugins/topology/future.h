/* SPDX-License-Identifier: GPL-2.0-or-later */
/* For a survey of the future: when enough of the right nodes are free. */
#ifndef STRATA_TOPOLOGY_FUTURE_H
#define STRATA_TOPOLOGY_FUTURE_H

#include "topology/candidates.h"

/* The earliest such time within the survey's span, or 0. */
time_t future_start(const candidates_t *candidates);

#endif
