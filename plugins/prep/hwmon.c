/* SPDX-License-Identifier: GPL-2.0-or-later */
/* AMD's GPUs. */
#include "prep/sysfs.h"

typedef struct {
	char text[96];
} cap_path_t;

static cap_path_t path_of(uint32_t number, const char *ending)
{
	cap_path_t path;

	snprintf(path.text, sizeof(path.text),
		 "/sys/class/drm/renderD%u/device/hwmon/hwmon*/power1_cap%s",
		 number, ending);
	return path;
}

static device_status_t read_gpu(uint32_t number, power_limit_t *limit,
				const char **why)
{
	int error = sysfs_read(path_of(number, "").text, &limit->now);

	if (error)
		return sysfs_status(error, why);
	if (sysfs_read(path_of(number, "_default").text, &limit->usual) ||
	    limit->usual <= 0)
		limit->usual = limit->now;
	/* Some kernels say 0, but to the driver a cap of 0 is the default. */
	if (sysfs_read(path_of(number, "_min").text, &limit->least) ||
	    limit->least <= 0)
		limit->least = device_floor(limit->usual);
	return DEVICE_OK;
}

static device_status_t write_gpu(uint32_t number, int64_t limit,
				 const char **why)
{
	return sysfs_status(sysfs_write(path_of(number, "").text, limit), why);
}

const device_driver_t hwmon_driver = { "renderD", read_gpu, write_gpu };
