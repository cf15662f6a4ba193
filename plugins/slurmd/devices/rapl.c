/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Intel's packages, by their long-term limit. */
#include "slurmd/devices/devices.h"

#define PACKAGE "package-"
#define MOST_CONSTRAINTS 8

static sysfs_path_t zone_file(uint32_t zone, const char *name)
{
	return sysfs_path("/sys/class/powercap/intel-rapl/intel-rapl:%u/%s",
			  zone, name);
}

static sysfs_path_t constraint_file(uint32_t zone, int constraint,
				    const char *name)
{
	return zone_file(zone,
			 sysfs_path("constraint_%d_%s", constraint, name).text);
}

int rapl_package(uint32_t zone)
{
	char name[64];

	if (sysfs_read_line(zone_file(zone, "name").text, name, sizeof(name)) ||
	    strncmp(name, PACKAGE, strlen(PACKAGE)) != 0)
		return NONE;
	return (int) strtol(name + strlen(PACKAGE), NULL, 10);
}

static device_status_t find_constraint(uint32_t zone, int *constraint,
				       const char **why)
{
	for (*constraint = 0; *constraint < MOST_CONSTRAINTS; ++*constraint) {
		char name[64];
		int64_t enabled = 0;

		if (sysfs_read_line(
			    constraint_file(zone, *constraint, "name").text,
			    name, sizeof(name)) ||
		    strcmp(name, "long_term") != 0)
			continue;
		sysfs_read(zone_file(zone, "enabled").text, &enabled);
		*why = "its limit is locked by the BIOS, or switched off";
		return enabled ? DEVICE_OK : DEVICE_UNABLE;
	}
	*why = "it has no long-term limit";
	return DEVICE_UNABLE;
}

/* No file has the default, and firmware may set a limit far above the TDP. */
static device_status_t read_zone(uint32_t zone, power_limit_t *limit,
				 const char **why)
{
	int constraint, error;
	device_status_t status = find_constraint(zone, &constraint, why);

	if (status)
		return status;
	*limit = (power_limit_t) { 0 };
	error = sysfs_read(
		constraint_file(zone, constraint, "power_limit_uw").text,
		&limit->now);
	if (sysfs_read(constraint_file(zone, constraint, "max_power_uw").text,
		       &limit->rated) ||
	    limit->rated <= 0)
		limit->rated = limit->now;
	limit->least = device_floor(limit->rated);
	return sysfs_status(error, why);
}

static device_status_t write_zone(uint32_t zone, int64_t limit,
				  const char **why)
{
	int constraint;
	device_status_t status = find_constraint(zone, &constraint, why);
	sysfs_path_t path = constraint_file(zone, constraint, "power_limit_uw");

	return status ? status
		      : sysfs_status(sysfs_write(path.text, limit), why);
}

const device_driver_t rapl_driver = { "intel-rapl:", read_zone, write_zone };
