/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The devices that a job has on this node, and what to take off each. One
 * thread at a time. */
#ifndef STRATA_PREP_HELD_H
#define STRATA_PREP_HELD_H

#include "compat/node.h"
#include "prep/device.h"

typedef struct {
	device_t *at; /* the caller xfrees it */
	int count;
} device_list_t;

/*
 * All comes from the credential, and from the cuts if that shows the controller
 * sent them. A job with no cut gets an empty list, unless it is wanted in any
 * case.
 */
device_list_t held_devices(const job_env_t *job, slurm_cred_t *credential,
			   bool in_any_case);

#endif
