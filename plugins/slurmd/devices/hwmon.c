/* SPDX-License-Identifier: GPL-2.0-or-later */
/* AMD's GPUs. */

#include "slurmd/devices/devices.h"

static sysfs_path_t path_of(uint32_t number, const char *ending)
{
	return sysfs_path(
		"/sys/class/drm/renderD%u/device/hwmon/hwmon*/power1_cap%s",
		number, ending);
}

/* An idle GPU suspends itself and refuses access until its file is open. */
static int wake(uint32_t number)
{
	return open(sysfs_path("/dev/dri/renderD%u", number).text,
		    O_RDWR | O_CLOEXEC);
}

static void let_sleep(int fd)
{
	if (fd >= 0)
		close(fd);
}

static device_status_t read_gpu(uint32_t number, power_limit_t *limit,
				const char **why)
{
	int awake = wake(number);
	int error;

	*limit = (power_limit_t) { 0 };
	error = sysfs_read(path_of(number, "").text, &limit->now);
	if (sysfs_read(path_of(number, "_default").text, &limit->rated) ||
	    limit->rated <= 0)
		limit->rated = limit->now;
	/* Some kernels say 0, but to the driver a cap of 0 is the default. */
	if (sysfs_read(path_of(number, "_min").text, &limit->least) ||
	    limit->least <= 0)
		limit->least = device_floor(limit->rated);
	let_sleep(awake);
	return sysfs_status(error || limit->now > 0 ? error : ENODATA, why);
}

static device_status_t write_gpu(uint32_t number, int64_t limit,
				 const char **why)
{
	int awake = wake(number);
	int error = sysfs_write(path_of(number, "").text, limit);

	let_sleep(awake);
	return sysfs_status(error, why);
}

bool hwmon_is_second_die(uint32_t number)
{
	int awake = wake(number);
	int64_t cap;
	bool has_none = !sysfs_read(path_of(number, "").text, &cap) && !cap;

	let_sleep(awake);
	return has_none && number;
}

const device_driver_t hwmon_driver = { "renderD", read_gpu, write_gpu };
