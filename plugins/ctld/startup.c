/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Start-up, which Slurm also goes through at reconfigure and at takeover: init,
 * then node_init with the jobs loaded, and last reconfigure.
 */
#include "ledger/licence.h"
#include "ctld/job_sync.h"
#include "cons_tres/hardware.h"
#include "ctld/poll.h"
#include "ctld/licenses.h"
#include "ctld/time_min.h"
#include "compat/stock.h"

static bool starting;

int strata_select_init(void)
{
	if (!stock_open())
		return SLURM_ERROR;
	if (!running_in_slurmctld() ||
	    xstrcmp(slurm_conf.select_type, "select/cons_tres"))
		return SLURM_SUCCESS;
	site.select_loaded = true;
	/*
	 * Faults show before Slurm's own parsers run or any state is touched. A
	 * backup may wait for weeks, so the files are read again before use.
	 */
	site_lock();
	site_load();
	site_expire();
	site_unlock();
	return SLURM_SUCCESS;
}

void strata_select_fini(void)
{
	if (site.select_loaded)
		poll_stop();
	stock_close();
}

static void require_topology(topology_kind_t kind, const char *name)
{
	if (kind == TOPOLOGY_FOREIGN && !compat_has_foreign_topologies())
		fatal("Strata: topology %s is a ring or a torus, which this Slurm lacks; make it a tree, blocks or flat",
		      name);
	if (kind != TOPOLOGY_FOREIGN && !site.topology_loaded[kind])
		fatal("Strata: Slurm's own plugin is serving topology %s in place of Strata's; put Strata's folder first in PluginDir, and rebuild Strata if Slurm has changed",
		      name);
}

static int check_partition(void *part, void *unused)
{
	const topology_t *topology =
		model_topology(site.model, compat_topology_name(part));

	(void) unused;
	if (topology)
		require_topology(topology->kind, topology->name);
	else if (!xstrcmp(slurm_conf.topology_plugin, COMPAT_FLAT_PLUGIN))
		require_topology(TOPOLOGY_FLAT, "default");
	return 0;
}

static void check_plugins(void)
{
	if (!site.submit_loaded)
		fatal("Strata: its select plugin is loaded but not its job_submit plugin; add strata to JobSubmitPlugins");
	list_for_each_ro(part_list, check_partition, NULL);
}

/* Slurm's own layered resources leave variables in the string. */
static void resolve_variables(char **licences)
{
	request_t request;
	char *fault = request_parse(site.model, *licences, NULL, &request);

	if (!fault && request.count) {
		char *text = request_rewrite(site.model, *licences, &request);

		xfree(*licences);
		*licences = text;
	}
	xfree(fault);
}

static int adopt_job(void *item, void *unused)
{
	job_record_t *job = item;

	(void) unused;
	resolve_variables(&job->licenses);
	resolve_variables(&job->lic_req);
	compat_adopt_native_charge(site.model, job);
	return 0;
}

int strata_select_node_init(void)
{
	site_lock();
	starting = true;
	books_close();
	site_load();
	site_nodes_changed();
	hardware_forget();
	check_plugins();
	site_report_warnings();
	list_for_each(job_list, adopt_job, NULL);
	licenses_announce();
	compat_hide_native_resources();
	site_unlock();
	return stock.node_init();
}

/* Some versions drop a count of 0 at start-up, which brings in a default. */
static void restore_zeros(job_record_t *job)
{
	request_t asked, kept;
	char *asked_fault =
		request_parse(site.model, job->lic_req, NULL, &asked);
	char *kept_fault =
		request_parse(site.model, job->licenses, NULL, &kept);

	for (int i = 0; i < asked.count; i++) {
		if (!asked.at[i].amount &&
		    !request_find(&kept, asked.at[i].resource))
			xstrfmtcat(job->licenses, "%s%s:0",
				   job->licenses ? "," : "",
				   site.model->resources[asked.at[i].resource]
					   .name);
	}
	xfree(asked_fault);
	xfree(kept_fault);
}

static int review_job(void *item, void *unused)
{
	job_record_t *job = item;

	(void) unused;
	restore_zeros(job);
	if (IS_JOB_PENDING(job))
		job_hold_if_unservable(job);
	return 0;
}

static void report_overdrafts(void)
{
	const int64_t *used = ledger_used(books_ledger());

	for (int i = 0; i < site.model->layer_count; i++) {
		const layer_t *layer = &site.model->layers[i];

		if (used[i] > layer->capacity)
			info("%s:%d: warning: running jobs hold %" PRId64
			     " of %s in layer %s, over its capacity of %" PRId64
			     "; nothing new starts there until they end",
			     layer->where.file, layer->where.line, used[i],
			     site.model->resources[layer->resource].name,
			     layer->name, layer->capacity);
	}
}

static void finish_start(void)
{
	starting = false;
	compat_unhide_native_resources();
	licenses_install();
	list_for_each(job_list, review_job, NULL);
	books_open();
	stretch_expect();
	report_overdrafts();
	poll_start();
	info("Strata %s: %d topologies, %d resources in %d layers, %d jobs charged",
	     STRATA_VERSION, site.model->topology_count,
	     site.model->resource_count, site.model->layer_count,
	     ledger_count(books_ledger(), CLAIM_HELD));
}

/* Slurm also calls this when nodes or partitions come and go. */
int strata_select_reconfigure(void)
{
	int rc = stock.reconfigure();

	site_lock();
	site_nodes_changed();
	hardware_forget();
	if (starting)
		finish_start();
	site_unlock();
	return rc;
}
