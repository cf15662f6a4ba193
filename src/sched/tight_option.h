/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The value of --tight, and of strata_tight in SchedulerParameters. */
#ifndef STRATA_SCHED_TIGHT_OPTION_H
#define STRATA_SCHED_TIGHT_OPTION_H

#include "place/place.h"

typedef struct {
	tight_kind_t kind;
	time_t bound; /* seconds, or NONE */
} tight_option_t;

/* Both return a fault for the caller to xfree, or NULL. A fault leaves
 * TIGHT_NO. */
char *tight_option_parse(const char *text, tight_option_t *option);
char *tight_option_of_site(const char *scheduler_parameters,
			   tight_option_t *option);

/* no, switch or leaves. */
const char *tight_kind_name(tight_kind_t kind);

#endif
