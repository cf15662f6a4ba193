/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_SLURMD_DEVICES_DEVICES_H
#define STRATA_SLURMD_DEVICES_DEVICES_H

#include "format/format.h"

/* A device that has a power limit, in microwatts. Nothing here locks. */

#define WATT 1000000

typedef enum {
	DEVICE_OK,
	DEVICE_UNABLE, /* it has no limit that can be set, or not to that */
	DEVICE_FAULT, /* it is broken, whatever is asked of it */
} device_status_t;

typedef struct {
	int64_t now;
	int64_t rated; /* its default, or its TDP */
	int64_t least;
} power_limit_t;

/* On failure the first two set *why, which lasts until the next call. */
typedef struct {
	const char *name;
	device_status_t (*read)(uint32_t number, power_limit_t *limit,
				const char **why);
	device_status_t (*write)(uint32_t number, int64_t limit,
				 const char **why);

	/*
	 * NULL, or sets whether the driver keeps its limit while nothing uses
	 * the device. Returns whether that was a change.
	 */
	bool (*persist)(uint32_t number, bool on);
} device_driver_t;

/* The numbers are N in /dev/nvidiaN, /dev/dri/renderDN and intel-rapl:N. */
extern const device_driver_t nvml_driver, hwmon_driver, rapl_driver;

typedef struct {
	const device_driver_t *driver;
	uint32_t number;
} device_t;

static inline bool device_equals(device_t a, device_t b)
{
	return a.driver == b.driver && a.number == b.number;
}

/* For a device that does not say how low it can go. */
static inline int64_t device_floor(int64_t rated)
{
	return rated / 4;
}

/* The package that a RAPL zone limits, all or a die of it; or NONE. */
int rapl_package(uint32_t zone);

/* Whether the GPU's limit is that of the one before it, as on an MI250. */
bool hwmon_is_second_die(uint32_t number);

/* Until this, NVML keeps the driver loaded. */
void nvml_close(void);

/*
 * device_limits.c: The jobs on a node, and the limits that follow from them.
 * Amounts are microwatts. It knows nothing of slurmd, and takes no lock.
 */

/* One limit may cover so many GPUs. */
#define MOST_DIES 2

/* A job's part in a device. */
typedef struct {
	device_t device;
	int die;
	int64_t cut; /* to take off */
	int64_t owed; /* of that, what the job's price counts on */

	/* Under throttle, those two follow from these and the job's share. */
	int64_t rate; /* 0 if the device is not throttled */
	int64_t asked; /* the cut at the share that the job asked for */
	int64_t most_owed; /* at its minimum share */
} device_use_t;

typedef struct {
	uint32_t id;
	device_use_t *uses; /* the holds xfree it */
	int count;
	int64_t lacking; /* what it owes on devices that are not there */
	bool is_suspended;
	int doubts; /* the caller's: it may have left without its epilog */
	int planned; /* these two are percent, or 0 if it is not throttled */
	int share;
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

typedef struct device_limits device_limits_t;

struct device_limits {
	/* It is called before any limit is set. With false, none is lowered. */
	bool (*save)(const device_limits_t *limits);
	void (*log)(bool is_error, const char *text);

	held_job_t *jobs;
	int job_count;
	held_device_t *devices;
	int device_count;
};

/* NULL if there is none. It is valid until a job is added or removed. */
held_job_t *device_limits_find(const device_limits_t *limits, uint32_t job_id);

/*
 * These two set the limits of the job's devices, and return false if one is
 * faulty. A job that cannot be added for that reason is removed again.
 */
bool device_limits_add(device_limits_t *limits, held_job_t job);
bool device_limits_remove(device_limits_t *limits, uint32_t job_id);

/* Sets a throttled job's cuts. The next check applies them. */
void held_job_set_share(held_job_t *job, int share);

/* Sets each limit to what the jobs call for, if something has changed it. */
void device_limits_check(device_limits_t *limits);

/*
 * What the job's price counts on, and its devices have not given up. A
 * throttled device that falls short is not counted on for anything.
 */
int64_t device_limits_shortfall(const device_limits_t *limits,
				const held_job_t *job);

/* The most that could be taken off the device. */
int64_t device_limits_reach(const device_limits_t *limits, device_t device);

/* Forgets the jobs, so that the next check puts every limit back. */
void device_limits_drop_jobs(device_limits_t *limits);

/*
 * saved_limits.c: Keeps a node's holds in slurmd's spool, as doc/formats.md
 * defines them. One thread at a time.
 */

/* A slurmd that has Strata's plugin keeps a shared lock on this file there. */
#define SLURMD_LOCK "strata_slurmd.lock"

/* So does the one strata_restore, with an exclusive lock. */
#define RESTORE_LOCK "strata_restore.lock"

/* Returns false with errno set. */
bool saved_write(const char *spool, const device_limits_t *limits);

/* Adds to holds that are empty. What is unreadable is logged. */
void saved_read(const char *spool, device_limits_t *limits);

/* Such as nvidia0. The driver is NULL if it is no device's name. */
device_t device_named(const char *name);

/* The descriptor that holds the lock, or -1. operation is flock()'s. */
int saved_lock(const char *spool, const char *name, int operation);

/* sysfs.c: Files in sysfs, and what its errors mean. */

typedef struct {
	char text[128];
} sysfs_path_t;

sysfs_path_t sysfs_path(const char *format, ...)
	__attribute__((format(printf, 1, 2)));

/* These use the first match of a glob(7) pattern, and return 0 or an errno. */
int sysfs_read_line(const char *pattern, char *line, int size);
int sysfs_read(const char *pattern, int64_t *value);
int sysfs_write(const char *pattern, int64_t value);

device_status_t sysfs_status(int error, const char **why);

#endif
