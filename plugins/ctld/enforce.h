/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The controller's part of enforce: it tells the nodes what to take off their
 * limits. Callers hold site_lock(), and the job write and node read locks.
 */
#ifndef STRATA_CTLD_ENFORCE_H
#define STRATA_CTLD_ENFORCE_H

#include "topology/site.h"

/* At start-up: no part of a job is to run before all its nodes are held. */
void enforce_require_prologs(void);

/* For a job that has just started. Drops what the job had, even without
 * enforce. */
void enforce_start(job_record_t *job);

/* A job's requests for TRES; any may be NULL. */
typedef struct {
	const char *lists[4];
} tres_lists_t;

#define TRES_LISTS_OF(job)                                                     \
	((tres_lists_t) { { (job)->tres_per_job, (job)->tres_per_node,         \
			    (job)->tres_per_socket, (job)->tres_per_task } })

/* NULL, or why the share could not be enforced, to be xfreed. */
char *enforce_check_request(const request_t *request, tres_lists_t tres);

#endif
