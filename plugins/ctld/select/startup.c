/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Start-up, which Slurm also goes through at reconfigure and at takeover: init,
 * then node_init with the jobs loaded, and last reconfigure.
 */
#include "ctld/select/select.h"
#include "cons_tres/sampled/sampled.h"
#include "ctld/power/power.h"
#include "ctld/sync/sync.h"

#define DEFAULT_BF_WINDOW 1440 /* minutes */
#define DEFAULT_BF_INTERVAL 30
#define DEFAULT_SCHED_INTERVAL 60
#define DEFAULT_MAX_SWITCH_WAIT 300

/* For a scheduler's pass to reach a job. */
#define PASS_SECONDS 10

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
	if (site_avoids_stock_file())
		compat_hide_first_reading();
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
	if (kind == TOPOLOGY_FOREIGN && !COMPAT_HAS_RINGS)
		fatal("Strata: topology %s is a ring or a torus, which this Slurm lacks; make it a tree, blocks or flat",
		      name);
	if (kind != TOPOLOGY_FOREIGN && !site.topology_loaded[kind])
		fatal("Strata: Slurm's own plugin is serving topology %s in place of Strata's; put Strata's folder first in PluginDir, and rebuild Strata if Slurm has changed",
		      name);
}

static tight_option_t read_tight(void)
{
	tight_option_t option;
	char *fault = tight_option_of_site(slurm_conf.sched_params, &option);

	/* As Slurm does with a bad value of its own. */
	if (fault) {
		error("Strata: in SchedulerParameters, %s; it is ignored",
		      fault);
		option = (tight_option_t) { 0 };
	}
	xfree(fault);
	return option;
}

static void check_plugins(void)
{
	if (!site.submit_loaded)
		fatal("Strata: its select plugin is loaded but not its job_submit plugin; add strata to JobSubmitPlugins");
	FOR_LIST (const part_record_t, part, part_list) {
		const topology_t *topology =
			model_topology(site.model, compat_topology_name(part));

		if (topology)
			require_topology(topology->kind, topology->name);
		else if (!xstrcmp(slurm_conf.topology_plugin,
				  COMPAT_FLAT_PLUGIN))
			require_topology(TOPOLOGY_FLAT, "default");
	}
}

/* Slurm's own layered resources leave variables in the string. */
static void resolve_variables(char **licences)
{
	request_t request;
	char *text;

	if (!request_read(site.model, *licences, &request) || !request.count)
		return;
	text = request_rewrite(site.model, *licences, &request);
	xfree(*licences);
	*licences = text;
}

static void adopt_job(job_record_t *job)
{
	enforce_drop_foreign_cut(job);
	job_restore_request(job);
	resolve_variables(&job->licenses);
	resolve_variables(&job->lic_req);
	job_restore_erased(job);
	totals_forget_saved(job);
	compat_adopt_native_charge(site.model, job);
}

int strata_select_node_init(void)
{
	site_lock();
	starting = true;
	job_sync_close();
	confirm_close();
	sample_set_use(SAMPLE_NEVER);
	layout_require_records();
	site_begin_startup();
	site_load();
	site_nodes_changed();
	hardware_forget();
	free_times_forget();
	check_plugins();
	site_report_warnings();
	FOR_LIST (job_record_t, job, job_list)
		adopt_job(job);
	licenses_announce();
	compat_hide_native_resources();
	site_unlock();
	return stock.node_init();
}

static void report_overdrafts(const ledger_t *ledger)
{
	const int64_t *used = ledger_used(ledger);

	for (int i = 0; i < site.model->layer_count; i++) {
		const layer_t *layer = &site.model->layers[i];

		if (used[i] > layer->capacity &&
		    !site.model->resources[layer->resource].observe)
			info("%s:%d: warning: running jobs hold %" PRId64
			     " of %s in layer %s, over its capacity of %" PRId64
			     "; nothing new starts there until they end",
			     layer->where.file, layer->where.line, used[i],
			     site.model->resources[layer->resource].name,
			     layer->name, layer->capacity);
	}
}

static sched_config_t read_sched_config(void)
{
	const char *options = slurm_conf.sched_params;
	long window = compat_option_value(options, "bf_window=", 0);
	long backfill = compat_option_value(
		options, "bf_interval=", DEFAULT_BF_INTERVAL);
	long main_pass = compat_option_value(
		options, "sched_interval=", DEFAULT_SCHED_INTERVAL);
	long switch_wait =
		compat_option_value(options, "max_switch_wait=", NONE);

	return (sched_config_t) {
		.bf_window = 60 * (window > 0 ? window : DEFAULT_BF_WINDOW),
		.bf_min_age_reserve = MAX(
			compat_option_value(options, "bf_min_age_reserve=", 0),
			0),
		.bf_min_prio_reserve = MAX(
			compat_option_value(options, "bf_min_prio_reserve=", 0),
			0),
		.time_min_as_soft_limit =
			xstrcasestr(options, "time_min_as_soft_limit"),
		.bf_topopt_enable = xstrcasestr(options, "bf_topopt_enable"),
		.plan_lifetime =
			2 * MAX(MAX(backfill, main_pass), 0) + PASS_SECONDS,
		.tight = read_tight(),
		.max_switch_wait = switch_wait < 0 ? DEFAULT_MAX_SWITCH_WAIT
						   : MIN(switch_wait, INT_MAX),
	};
}

static sample_use_t choose_sample_use(void)
{
	const char *unknown = layout_unknown_to_sampling();

	if (unknown)
		error("Strata: this Slurm's %s is not laid out as in the source that Strata was built against, so every job takes the slower full search; rebuild Strata against this Slurm's own source",
		      unknown);
	if (unknown ||
	    xstrcasestr(slurm_conf.sched_params, "strata_full_search"))
		return SAMPLE_NEVER;
	return xstrcasestr(slurm_conf.sched_params, "strata_always_sample")
		       ? SAMPLE_ALWAYS
		       : SAMPLE_IF_FASTER;
}

static void finish_start(void)
{
	sched_config_t config = read_sched_config();
	const sched_t *sched;

	starting = false;
	layout_require_records();
	site_end_startup();
	compat_unhide_native_resources();
	sample_set_use(choose_sample_use());
	check_switch(xstrcasestr(slurm_conf.sched_params, "strata_check"));
	licenses_install();
	enforce_require_prologs();
	deferred_launch_open();
	confirm_open();
	FOR_LIST (job_record_t, job, job_list) {
		job_restore_request(job);
		if (IS_JOB_PENDING(job))
			licenses_hold_if_unservable(job);
	}
	sched = job_sync_open(&config);
	shares_open();
	unheld_open();
	shedding_open();
	time_min_expect();
	report_overdrafts(sched->ledger);
	poll_start();
	info("Strata %s: %d topologies, %d resources in %d layers, %d jobs charged",
	     STRATA_VERSION, site.model->topology_count,
	     site.model->resource_count, site.model->layer_count,
	     ledger_count(sched->ledger, CLAIM_HELD));
}

/* Slurm also calls this when nodes or partitions come and go. */
int strata_select_reconfigure(void)
{
	int rc = stock.reconfigure();

	site_lock();
	site_nodes_changed();
	hardware_forget();
	free_times_forget();
	if (starting)
		finish_start();
	check_model();
	site_unlock();
	return rc;
}
