/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * From 25.05 on, slurmctld has layered resources of its own. It reads
 * resources.yaml as it starts, only to stop on a fault; and again just after
 * select_p_node_init(), to build on. If it finds no file then, its own code has
 * nothing to validate, refuse or charge, and start-up goes on as on 24.11.
 */
#include "compat/layout/layout.h"

#include <dirent.h>

/* In the environment, since a backup may be reconfigured while it waits. */
#define REAL_CONF "STRATA_SLURM_CONF"

/* Slurm looks for its other files beside this one. It is xfreed. */
static void point_slurm_at(char *conf)
{
	const char *real =
		COMPAT_SLURM_READS_YAML ? getenv("SLURM_CONF") : NULL;

	if (real && !setenv(REAL_CONF, real, false))
		setenv("SLURM_CONF", conf, true);
	xfree(conf);
}

static void clear_folder(DIR *folder)
{
	for (const struct dirent *entry; (entry = readdir(folder));)
		unlinkat(dirfd(folder), entry->d_name, 0);
}

static bool link_others(const char *real, DIR *mirror)
{
	DIR *listing = opendir(real);
	const struct dirent *entry;
	bool is_whole = listing;

	while (listing && (entry = readdir(listing))) {
		char *target = xstrdup_printf("%s/%s", real, entry->d_name);

		if (*entry->d_name != '.' &&
		    strcmp(entry->d_name, "resources.yaml") != 0)
			is_whole &= !symlinkat(target, dirfd(mirror),
					       entry->d_name);
		xfree(target);
	}
	if (listing)
		closedir(listing);
	return is_whole;
}

/* Other plugins read their files before Strata's next hook, and need these. */
void compat_hide_first_reading(void)
{
	char host[HOST_NAME_MAX + 1] = "", *folder = get_extra_conf_path(".");
	char *real = realpath(folder, NULL),
	     *file = get_extra_conf_path("resources.yaml");
	const char *conf = getenv("SLURM_CONF");
	DIR *mirror = NULL;
	char *path;

	gethostname(host, HOST_NAME_MAX);
	path = xstrdup_printf("%s/strata_conf.%s",
			      slurm_conf.state_save_location, host);
	if (COMPAT_SLURM_READS_YAML && conf && real && !access(file, F_OK) &&
	    (!mkdir(path, 0700) || errno == EEXIST))
		mirror = opendir(path);
	if (mirror) {
		clear_folder(mirror);
		if (link_others(real, mirror))
			point_slurm_at(
				xstrdup_printf("%s/%s", path, basename(conf)));
		closedir(mirror);
	}
	free(real);
	xfree(path);
	xfree(file);
	xfree(folder);
}

void compat_hide_native_resources(void)
{
	point_slurm_at(
		get_extra_conf_path(".strata-has-resources.yaml/slurm.conf"));
}

void compat_unhide_native_resources(void)
{
	const char *real = getenv(REAL_CONF);

	if (real)
		setenv("SLURM_CONF", real, true);
	unsetenv(REAL_CONF);
}

static int layer_named_by(model_t *model, int resource, const char *nodes)
{
	int64_t allowance = model->nodes.count;
	ints_t ids = { 0 };

	if (hosts_expand(nodes, &model->nodes, &ids, &allowance))
		return NONE;
	ints_to_set(&ids);
	return model_layer_with(model, resource, &ids);
}

/* The job's allocation reads like "lic(n[1-4]):2", naming its MODE_1 layer. */
void compat_adopt_native_charge(model_t *model, job_record_t *job)
{
	char **saved = compat_licences_allocated(job),
	     *rest = saved ? *saved : NULL;
	char *plain = NULL, *record, *comment;
	request_t request = { 0 };
	charge_t charge = { 0 };
	license_item_t item;

	if (!rest || !strchr(rest, '('))
		return;
	while (license_string_next(&rest, &item)) {
		int id = names_find(&model->resource_names, item.name);
		int amount =
			item.value ? (int) strtol(item.value, NULL, 10) : 1;
		int layer = NONE;

		xstrfmtcat(plain, "%s%s:%d", plain ? ";" : "", item.name,
			   amount);
		if (id != NONE && item.nodes &&
		    model->resources[id].mode == MODE_1)
			layer = layer_named_by(model, id, item.nodes);
		if (layer == NONE || request.count == MOST_NAMED)
			continue;
		request.at[request.count++] =
			(demand_t) { id, amount, false, layer };
		charge_add_layer(model, &charge, layer, amount);
	}
	xfree(*saved);
	*saved = plain;
	record = record_charged(model, &request, &(ints_t) { 0 }, &charge);
	comment = record_splice(job->system_comment, record);
	xfree(job->system_comment);
	job->system_comment = comment;
	xfree(record);
	charge_clear(&charge);
}
