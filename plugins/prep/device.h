/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A device that has a power limit. Amounts are microwatts. Nothing here locks.
 */
#ifndef STRATA_PREP_DEVICE_H
#define STRATA_PREP_DEVICE_H

#include "util/base.h"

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

/* On failure, the first two set *why to a text that lasts until the next call.
 */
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

#endif
