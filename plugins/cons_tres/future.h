/* SPDX-License-Identifier: GPL-2.0-or-later */
/* For a survey of the future: when enough of the right nodes are free. */
#ifndef STRATA_CONS_TRES_FUTURE_H
#define STRATA_CONS_TRES_FUTURE_H

#include "cons_tres/node_avail.h"

/* The earliest such time within the survey's span, or 0. */
time_t future_start(const node_avail_t *avail);

#endif
