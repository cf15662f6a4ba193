/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compat/layout/layout.h"

#include <dlfcn.h>

#define LINK(name)                                                             \
	(*(void **) &stock.name = strata_select_stock("select_p_" #name))

const char strata_built_for[] = BUILT_FOR SLURM_VERSION_STRING;

stock_t stock;

static void *handle;

static void *open_if_stock(const char *folder)
{
	char *path = xstrdup_printf("%s/select_cons_tres.so", folder);
	/* Lazily, since a client lacks most of what cons_tres calls. */
	void *found = dlopen(path, RTLD_LAZY);
	const uint32_t *version = found ? dlsym(found, "plugin_version") : NULL;

	xfree(path);
	if (version && *version == SLURM_VERSION_NUMBER &&
	    !dlsym(found, "strata_select_init"))
		return found;
	if (found)
		dlclose(found);
	return NULL;
}

bool stock_open(void)
{
	char *folders = xstrdup(slurm_conf.plugindir), *rest = NULL;
	int (*init)(void);

	for (char *folder = strtok_r(folders, ":", &rest); folder && !handle;
	     folder = strtok_r(NULL, ":", &rest))
		handle = open_if_stock(folder);
	xfree(folders);
	if (!handle) {
		error("Strata: Slurm's own select_cons_tres.so is not in PluginDir (%s); list Slurm's folder after Strata's",
		      slurm_conf.plugindir);
		return false;
	}
	LINK(node_init);
	LINK(reconfigure);
	LINK(job_test);
	LINK(job_begin);
	LINK(select_nodeinfo_set);
	LINK(select_nodeinfo_set_all);
	LINK(job_expand);
	LINK(job_resized);
	LINK(job_suspend);
	LINK(job_resume);
	LINK(job_fini);
	stock.nodes = strata_select_stock("select_node_usage");
	stock.parts = strata_select_stock("select_part_record");
	*(void **) &stock.rebuild_rows =
		strata_select_stock("part_data_rebuild_rows");
	*(void **) &init = strata_select_stock("init");
	return init() == SLURM_SUCCESS;
}

void stock_close(void)
{
	compat_fini_t (*fini)(void);

	if (!handle)
		return;
	*(void **) &fini = strata_select_stock("fini");
	fini();
	dlclose(handle);
	handle = NULL;
}

void *strata_select_stock(const char *name)
{
	void *symbol = dlsym(handle, name);

	if (!symbol)
		fatal("Strata: Slurm's select_cons_tres.so lacks %s; rebuild Strata against this Slurm",
		      name);
	return symbol;
}

int stock_test(const job_test_args_t *call)
{
	call->job->details->pn_min_memory = call->memory;
	return stock.job_test(call->job, call->nodes, call->min_nodes,
			      call->max_nodes, call->req_nodes, call->mode,
			      call->preemptable, call->victims, call->reserved,
			      call->window);
}

bool stock_counts_by_partition(const job_record_t *job)
{
	const part_record_t *part = job->part_ptr;

	return ((slurm_conf.select_type_param | part->cr_type) &
		COMPAT_SELECT(SOCKET)) ||
	       part->max_cpus_per_node != INFINITE ||
	       part->max_cpus_per_socket != INFINITE;
}
