/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "prep/held.h"

#include "compat/spank_env.h"
#include "prep/sysfs.h"

#define CUT_ENTRY "SPANK_" CUT_VARIABLE "="
#define MOST_CUT ((int64_t) INT32_MAX * WATT / UINT16_MAX)
#define MOST_ZONES 64

typedef struct {
	device_list_t devices;
	char *cuts; /* this node's pairs, each after a space; or NULL */
} held_job_t;

static char *cuts_for_node(const job_env_t *job)
{
	char *copy = NULL, *rest, *found = NULL;

	for (uint32_t i = 0; !copy && i < job->spank_job_env_size; i++) {
		if (!xstrncmp(job->spank_job_env[i], CUT_ENTRY,
			      strlen(CUT_ENTRY)))
			copy = xstrdup(job->spank_job_env[i] +
				       strlen(CUT_ENTRY));
	}
	rest = copy;
	for (char *group; !found && (group = strsep(&rest, ";"));) {
		const char *hosts = strsep(&group, " ");

		if (group && node_index_in(hosts) >= 0)
			found = xstrdup_printf(" %s", group);
	}
	xfree(copy);
	return found;
}

static int64_t cut_for(const held_job_t *holding, const char *name,
		       const char *type)
{
	char *key = xstrdup_printf(" %s%s%s=", name, type ? ":" : "",
				   type ? type : "");
	const char *pair = xstrstr(holding->cuts, key);
	int64_t cut = pair ? strtoll(pair + strlen(key), NULL, 10) : 0;

	xfree(key);
	return !pair && type ? cut_for(holding, name, NULL)
			     : MIN(MAX(cut, 0), MOST_CUT);
}

static void add(held_job_t *holding, device_t device)
{
	device_list_t *devices = &holding->devices;

	xrecalloc(devices->at, devices->count + 1, sizeof(device));
	devices->at[devices->count++] = device;
}

static void add_gpu(void *holding, const char *path, const char *type)
{
	static const device_driver_t *const drivers[] = { &nvml_driver,
							  &hwmon_driver };
	const char *name = basename(path);
	int64_t cut = cut_for(holding, "gpu", type);

	for (int i = 0; i < COUNT_OF(drivers); i++) {
		size_t length = strlen(drivers[i]->name);
		char *end;
		long number;

		if (strncmp(name, drivers[i]->name, length) != 0)
			continue;
		number = strtol(name + length, &end, 10);
		if (end > name + length && !*end) {
			add(holding,
			    (device_t) { drivers[i], (uint32_t) number, cut });
			return;
		}
	}
	if (cut)
		info("Strata: GPU file %s is neither nvidiaN nor renderDN, so it sets no limit",
		     path);
}

static int package_of(int cpu)
{
	char path[80];
	int64_t package;

	snprintf(path, sizeof(path),
		 "/sys/devices/system/cpu/cpu%d/topology/physical_package_id",
		 cpu);
	return sysfs_read(path, &package) ? NONE : (int) package;
}

/* How many of Slurm's CPUs the package has, if the job has them all; otherwise
 * 0. */
static int64_t cpus_if_whole(bitstr_t *held, const int *packages, int package)
{
	int64_t own = 0;

	for (int cpu = 0; cpu < bit_size(held); cpu++) {
		if (packages[cpu] == package && !bit_test(held, cpu))
			return 0;
		own += packages[cpu] == package;
	}
	return own * node_cpu_count() / MAX(bit_size(held), 1);
}

/* A package of several dies has a zone for each. */
static void add_packages(held_job_t *holding, bitstr_t *held)
{
	int *packages = xcalloc(bit_size(held), sizeof(int)), zones[MOST_ZONES];
	int64_t per_cpu = cut_for(holding, "cpu", NULL);

	for (int cpu = 0; cpu < bit_size(held); cpu++)
		packages[cpu] = package_of(cpu);
	for (int zone = 0; zone < MOST_ZONES; zone++)
		zones[zone] = rapl_package(zone);
	for (int zone = 0; zone < MOST_ZONES; zone++) {
		int64_t cpus = zones[zone] == NONE
				       ? 0
				       : cpus_if_whole(held, packages,
						       zones[zone]),
			dies = 1;

		for (int other = 0; other < MOST_ZONES; other++)
			dies += other != zone && zones[other] == zones[zone];
		if (cpus)
			add(holding, (device_t) { &rapl_driver, zone,
						  per_cpu * cpus / dies });
	}
	xfree(packages);
}

device_list_t held_devices(const job_env_t *job, slurm_cred_t *credential,
			   bool in_any_case)
{
	held_job_t holding = { .cuts = node_is_told_by_controller(credential)
					       ? cuts_for_node(job)
					       : NULL };
	bitstr_t *cpus;

	if (!holding.cuts && !in_any_case)
		return holding.devices;
	node_for_each_gpu(credential, add_gpu, &holding);
	if ((cpus = node_cpus_held(credential)))
		add_packages(&holding, cpus);
	FREE_NULL_BITMAP(cpus);
	xfree(holding.cuts);
	return holding.devices;
}
