/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Intel's packages, by their long-term limit. */
#include <powercap-sysfs.h>

#include "slurmd/devices/devices.h"

#define RAPL "intel-rapl"
#define PACKAGE "package-"
#define MOST_CONSTRAINTS 8

int rapl_package(uint32_t zone)
{
	char name[64] = "";

	if (powercap_sysfs_zone_get_name(RAPL, &zone, 1, name, sizeof(name)) <=
		    0 ||
	    strncmp(name, PACKAGE, strlen(PACKAGE)) != 0)
		return NONE;
	return (int) strtol(name + strlen(PACKAGE), NULL, 10);
}

static device_status_t find_constraint(uint32_t zone, uint32_t *constraint,
				       const char **why)
{
	uint32_t enabled = 0;

	for (*constraint = 0; *constraint < MOST_CONSTRAINTS; ++*constraint) {
		char name[64] = "";

		powercap_sysfs_constraint_get_name(RAPL, &zone, 1, *constraint,
						   name, sizeof(name));
		if (strcmp(name, "long_term") != 0)
			continue;
		powercap_sysfs_zone_get_enabled(RAPL, &zone, 1, &enabled);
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
	uint64_t now, tdp;
	uint32_t constraint;
	device_status_t status = find_constraint(zone, &constraint, why);

	if (status || (status = sysfs_status(
			       -powercap_sysfs_constraint_get_power_limit_uw(
				       RAPL, &zone, 1, constraint, &now),
			       why)))
		return status;
	if (powercap_sysfs_constraint_get_max_power_uw(RAPL, &zone, 1,
						       constraint, &tdp) ||
	    !tdp)
		tdp = now;
	*limit = (power_limit_t) { (int64_t) now, (int64_t) tdp,
				   device_floor((int64_t) tdp) };
	return DEVICE_OK;
}

static device_status_t write_zone(uint32_t zone, int64_t limit,
				  const char **why)
{
	uint32_t constraint;
	device_status_t status = find_constraint(zone, &constraint, why);

	return status ? status
		      : sysfs_status(
				-powercap_sysfs_constraint_set_power_limit_uw(
					RAPL, &zone, 1, constraint, limit),
				why);
}

const device_driver_t rapl_driver = { "intel-rapl:", read_zone, write_zone };
