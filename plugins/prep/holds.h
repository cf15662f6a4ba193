/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The jobs on a node, and the limits that follow from them. Amounts are
 * microwatts. It knows nothing of slurmd, and takes no lock.
 */
#ifndef STRATA_PREP_HOLDS_H
#define STRATA_PREP_HOLDS_H

#include "prep/device.h"

/* One limit may cover so many GPUs. */
#define MOST_DIES 2

/* A job's part in a device. */
typedef struct {
	device_t device;
	int die;
	int64_t cut; /* to take off */
	int64_t owed; /* of that, what the job's price counts on */
} device_use_t;

typedef struct {
	uint32_t id;
	device_use_t *uses; /* the holds xfree it */
	int count;
	int64_t lacking; /* what it owes on devices that are not there */
	bool is_suspended;
	int doubts; /* the caller's: it may have left without its epilog */
} held_job_t;

/* A device that has a cut, or has yet to be put back. */
typedef struct {
	device_t device;
	int64_t found; /* which is put back; 0 if it could not be read */
	int64_t usual; /* which cuts are taken from */
	int64_t set;
	int64_t was; /* the limit before that, which a crash may have left */
	bool was_made_persistent;

	/* Not saved. */
	int64_t missing; /* of its cut */
	device_status_t status;
} held_device_t;

typedef struct holds holds_t;

struct holds {
	/* It is called before any limit is set. With false, none is lowered. */
	bool (*save)(const holds_t *holds);
	void (*log)(bool is_error, const char *text);

	held_job_t *jobs;
	int job_count;
	held_device_t *devices;
	int device_count;
};

/* NULL if there is none. It is valid until a job is added or removed. */
held_job_t *holds_find(const holds_t *holds, uint32_t job_id);

/*
 * These two set the limits of the job's devices, and return false if one is
 * faulty. A job that cannot be added for that reason is removed again.
 */
bool holds_add(holds_t *holds, held_job_t job);
bool holds_remove(holds_t *holds, uint32_t job_id);

/* Sets each limit to what the jobs call for, if something has changed it. */
void holds_check(holds_t *holds);

/* What the job's price counts on, and its devices have not given up. */
int64_t holds_shortfall(const holds_t *holds, const held_job_t *job);

/* The most that could be taken off the device. */
int64_t holds_reach(const holds_t *holds, device_t device);

/* Forgets the jobs, so that the next check puts every limit back. */
void holds_drop_jobs(holds_t *holds);

#endif
