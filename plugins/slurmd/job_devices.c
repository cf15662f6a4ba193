/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "slurmd/internal.h"
#include "compat/spank_env.h"

#define CUT_ENTRY "SPANK_" CUT_VARIABLE "="
#define MOST_CUT ((int64_t) INT32_MAX * WATT / UINT16_MAX)
#define MOST_ZONES 64

typedef struct {
	held_job_t job;
	char *cuts; /* this node's pairs, or NULL */
} job_draft_t;

/* A package of several dies has a RAPL zone for each. */
typedef struct {
	int *of_cpu; /* by the kernel's numbers */
	int cpu_count;
	int of_zone[MOST_ZONES];
} packages_t;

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
			found = xstrdup(group);
	}
	xfree(copy);
	return found;
}

static int64_t value_of(const job_draft_t *draft, const char *key,
			int64_t otherwise)
{
	return MIN(pairs_number(draft->cuts, key, INT64_MAX, otherwise),
		   MOST_CUT);
}

static void add(job_draft_t *draft, device_use_t use)
{
	*XPUSH(draft->job.uses, draft->job.count) = use;
}

static device_use_t use_of_gpu(const char *path)
{
	device_use_t use = { device_named(basename(path)) };

	if (use.device.driver == &hwmon_driver &&
	    hwmon_is_second_die(use.device.number)) {
		use.device.number--;
		use.die = 1;
	}
	return use;
}

static void add_gpu(void *context, const char *path, const char *type)
{
	job_draft_t *draft = context;
	device_use_t use = use_of_gpu(path);
	char *typed = xstrdup_printf("gpu:%s", type ? type : "");

	use.cut = value_of(draft, typed, value_of(draft, "gpu", 0));
	xfree(typed);
	use.owed = MIN(use.cut, value_of(draft, "reach_gpu", MOST_CUT));
	if (!use.device.driver && use.cut)
		info("Strata: GPU file %s is neither nvidiaN nor renderDN, so it sets no limit",
		     path);
	if (use.device.driver)
		add(draft, use);
	else
		draft->job.lacking += use.owed;
}

static packages_t find_packages(int cpu_count)
{
	packages_t packages = { xcalloc(cpu_count + 1, sizeof(int)),
				cpu_count };

	for (int cpu = 0; cpu < cpu_count; cpu++) {
		char path[80];
		int64_t package;

		snprintf(
			path, sizeof(path),
			"/sys/devices/system/cpu/cpu%d/topology/physical_package_id",
			cpu);
		packages.of_cpu[cpu] =
			sysfs_read(path, &package) ? NONE : (int) package;
	}
	for (int zone = 0; zone < MOST_ZONES; zone++)
		packages.of_zone[zone] = rapl_package(zone);
	return packages;
}

static int count_zones(const packages_t *packages, int package)
{
	int count = 0;

	for (int zone = 0; package != NONE && zone < MOST_ZONES; zone++)
		count += packages->of_zone[zone] == package;
	return count;
}

/* Of those that are held, or with NULL of all; by the kernel's count. */
static int64_t count_cpus(const packages_t *packages, int package,
			  bitstr_t *held)
{
	int64_t count = 0;

	for (int cpu = 0; cpu < packages->cpu_count; cpu++)
		count += packages->of_cpu[cpu] == package &&
			 (!held || bit_test(held, cpu));
	return count;
}

static bool is_first_of_package(const packages_t *packages, int cpu)
{
	for (int other = 0; other < cpu; other++) {
		if (packages->of_cpu[other] == packages->of_cpu[cpu])
			return false;
	}
	return true;
}

/* A job on only part of a package has no cut there, and calls for none. */
static void add_package(job_draft_t *draft, const packages_t *packages,
			int package, bitstr_t *held)
{
	int64_t own = count_cpus(packages, package, held);
	int64_t cpus = own == count_cpus(packages, package, NULL)
			       ? own * node_cpu_count() / packages->cpu_count
			       : 0;
	int64_t cut = value_of(draft, "cpu", 0);
	int64_t owed = MIN(cut, value_of(draft, "reach_cpu", MOST_CUT));
	int dies = count_zones(packages, package);

	if (!dies)
		draft->job.lacking += owed * cpus;
	for (int zone = 0; own && dies && zone < MOST_ZONES; zone++) {
		if (packages->of_zone[zone] == package)
			add(draft, (device_use_t) { { &rapl_driver, zone },
						    0,
						    cut * cpus / dies,
						    owed * cpus / dies });
	}
}

static void add_packages(job_draft_t *draft, bitstr_t *held)
{
	packages_t packages = find_packages((int) bit_size(held));

	for (int cpu = 0; cpu < packages.cpu_count; cpu++) {
		if (is_first_of_package(&packages, cpu))
			add_package(draft, &packages, packages.of_cpu[cpu],
				    held);
	}
	xfree(packages.of_cpu);
}

held_job_t job_devices(const job_env_t *job, slurm_cred_t *credential)
{
	job_draft_t draft = { { node_job_id(job) },
			      node_is_told_by_controller(credential)
				      ? cuts_for_node(job)
				      : NULL };
	bitstr_t *cpus = node_cpus_held(credential);

	node_for_each_gpu(credential, add_gpu, &draft);
	if (cpus)
		add_packages(&draft, cpus);
	FREE_NULL_BITMAP(cpus);
	xfree(draft.cuts);
	return draft.job;
}

int64_t node_cpu_reach(const device_limits_t *limits)
{
	packages_t packages = find_packages(node_kernel_cpu_count());
	int64_t least = packages.cpu_count ? MOST_CUT : 0;

	for (int cpu = 0; cpu < packages.cpu_count; cpu++) {
		if (!count_zones(&packages, packages.of_cpu[cpu]))
			least = 0;
	}
	for (int zone = 0; least && zone < MOST_ZONES; zone++) {
		int package = packages.of_zone[zone];
		int64_t cpus = count_cpus(&packages, package, NULL) *
			       node_cpu_count() / packages.cpu_count;
		int64_t reach;

		if (package == NONE || !cpus)
			continue;
		reach = device_limits_reach(limits,
					    (device_t) { &rapl_driver, zone }) *
			count_zones(&packages, package) / cpus;
		least = MIN(least, reach);
	}
	xfree(packages.of_cpu);
	return least;
}

typedef struct {
	const device_limits_t *limits;
	int64_t least; /* NONE until there is a GPU */
} gpu_reach_t;

static void note_gpu(void *context, const char *path, const char *type)
{
	gpu_reach_t *all = context;
	device_use_t use = use_of_gpu(path);
	int64_t reach;

	(void) type;
	if (!use.device.driver)
		return;
	reach = device_limits_reach(all->limits, use.device) / (use.die + 1);
	all->least = all->least == NONE ? reach : MIN(all->least, reach);
}

int64_t node_gpu_reach(const device_limits_t *limits)
{
	gpu_reach_t all = { limits, NONE };

	node_for_each_gres_file(note_gpu, &all);
	return MAX(all.least, 0);
}
