/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_SLURMD_INTERNAL_H
#define STRATA_SLURMD_INTERNAL_H

#include "compat/slurmd/slurmd.h"
#include "slurmd/devices/devices.h"

/*
 * job_devices.c: Which of a node's devices a job has, and what to take off
 * each. One thread at a time.
 */

/*
 * All comes from the credential, and the cuts only if it shows that the
 * controller sent them.
 */
held_job_t job_devices(const job_env_t *job, slurm_cred_t *credential);

bool node_has_rapl(void);

/* The most that every one of the node's CPUs, or GPUs, could give up. */
int64_t node_cpu_reach(const device_limits_t *limits);
int64_t node_gpu_reach(const device_limits_t *limits);

/* orders.c: A node's end of the controller's orders. One thread at a time. */

typedef struct {
	uint32_t id;
	bool is_suspended;
	int share; /* or 0 */
} ordered_job_t;

typedef struct {
	int64_t serial;
	bool wants_reach;
	ordered_job_t *jobs; /* all that run here; the caller xfrees it */
	int count;
} order_t;

/* Returns the listening socket, or -1 after logging why not. */
int orders_open(void);

/*
 * Accepts a connection. False if it only looked for a link, is not from the
 * controller, or has an order that a newer one has overtaken.
 */
bool orders_receive(int listener, order_t *order);

/* Seconds since the controller last connected, or the socket was opened. */
time_t orders_silence(void);

/* Replaces the last answer. */
void orders_answer(const order_t *order, const int *numbers, int count);

/* Any thread may call this. */
void orders_set_quiet(bool is_quiet);

#endif
