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

/*
 * What one CPU or GPU is to give up. A GPU's type may have figures of its own.
 */
static device_use_t cut_of_one(const job_draft_t *draft, const char *kind,
			       const char *type)
{
	char *typed = xstrdup_printf("rate_%s:%s", kind, type ? type : "");
	char *untyped = xstrdup_printf("rate_%s", kind);
	char *reach_key = xstrdup_printf("reach_%s", kind);
	int64_t reach = value_of(draft, reach_key, MOST_CUT);
	int64_t minimum = pairs_number(draft->cuts, "minimum", 100, 100);
	device_use_t use = { .cut = value_of(draft, typed + strlen("rate_"),
					     value_of(draft, kind, 0)),
			     .rate = value_of(draft, typed,
					      value_of(draft, untyped, 0)) };

	use.asked = use.cut;
	use.owed = MIN(use.cut, reach);
	use.most_owed =
		MIN(MAX(use.cut, use.rate * (100 - minimum) / 100), reach);
	xfree(typed);
	xfree(untyped);
	xfree(reach_key);
	return use;
}

/* The same for a device that has so many of those, over so many parts. */
static void add(job_draft_t *draft, device_use_t use, device_use_t each,
		int64_t count, int parts)
{
	use.cut = use.asked = each.cut * count / parts;
	use.owed = each.owed * count / parts;
	use.rate = each.rate * count / parts;
	use.most_owed = each.most_owed * count / parts;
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
	device_use_t each = cut_of_one(draft, "gpu", type);

	if (!use.device.driver && each.cut)
		info("Strata: GPU file %s is neither nvidiaN nor renderDN, so it sets no limit",
		     path);
	if (use.device.driver)
		add(draft, use, each, 1, 1);
	else
		draft->job.lacking += each.most_owed;
}

static packages_t find_packages(int cpu_count)
{
	packages_t packages = { xcalloc(cpu_count + 1, sizeof(int)),
				cpu_count };

	for (int cpu = 0; cpu < cpu_count; cpu++) {
		int64_t package;
		sysfs_path_t path = sysfs_path(
			"/sys/devices/system/cpu/cpu%d/topology/physical_package_id",
			cpu);

		packages.of_cpu[cpu] =
			sysfs_read(path.text, &package) ? NONE : (int) package;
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
	int64_t cpus = own * node_cpu_count() / packages->cpu_count;
	bool is_whole = own == count_cpus(packages, package, NULL);
	device_use_t each = cut_of_one(draft, "cpu", NULL);
	int dies = count_zones(packages, package);

	/* With a rate, the controller has taken it for whole. */
	if (is_whole ? !dies : each.rate > 0)
		draft->job.lacking += each.most_owed * cpus;
	for (int zone = 0; own && dies && zone < MOST_ZONES; zone++) {
		if (packages->of_zone[zone] == package)
			add(draft, (device_use_t) { { &rapl_driver, zone } },
			    each, is_whole ? cpus : 0, dies);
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
	if ((draft.job.planned =
		     (int) pairs_number(draft.cuts, "planned", 100, 0)))
		held_job_set_share(&draft.job,
				   (int) pairs_number(draft.cuts, "share", 100,
						      draft.job.planned));
	FREE_NULL_BITMAP(cpus);
	xfree(draft.cuts);
	return draft.job;
}

bool node_has_rapl(void)
{
	for (int zone = 0; zone < MOST_ZONES; zone++) {
		if (rapl_package(zone) != NONE)
			return true;
	}
	return false;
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
