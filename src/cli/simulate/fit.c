/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * strata fit: rates for each kind of node, from the energy that a history
 * records.
 */
#include "cli/simulate/simulate.h"
#include "cli/slurm_conf/slurm_conf.h"

#define MOST_HOSTS (1 << 17) /* of one job */

typedef struct {
	settings_t *settings;
	const model_t *model;
	int *kind_of; /* by the settings' nodes */
	fit_report_t report;
} fitting_t;

static int gpus_of(arena_t *arena, const node_line_t *line, const char **type)
{
	char *rest = arena_strdup(arena, line->gres);
	gres_item_t item;
	int gpus = 0;

	while (gres_text_next(&rest, &item)) {
		if (strcmp(item.name, "gpu") != 0)
			continue;
		*type = gpus ? NULL : item.type;
		gpus += (int) item.count;
	}
	return gpus;
}

/* Nodes are of one kind if they have the same CPUs and GPUs. */
static void find_kinds(arena_t *arena, fitting_t *fitting)
{
	const settings_t *settings = fitting->settings;
	fit_report_t *report = &fitting->report;
	names_t titles = { arena };

	fitting->kind_of = ARENA_NEW(arena, int, settings->nodes.count);
	for (int i = 0; i < settings->hardware_count; i++) {
		node_fit_t kind = { .cpus = settings->hardware[i].cpus };
		int id;

		kind.gpus =
			gpus_of(arena, &settings->hardware[i], &kind.gpu_type);
		kind.title =
			kind.gpus ? arena_printf(arena, "%d CPUs and %d %s",
						 kind.cpus, kind.gpus,
						 kind.gpu_type ? kind.gpu_type
							       : "GPUs")
				  : arena_printf(arena, "%d CPUs", kind.cpus);
		if ((id = fitting->kind_of[i] =
			     names_add(&titles, kind.title)) == report->count)
			*ARENA_PUSH(arena, report->kinds, report->count) = kind;
		ints_push(arena, &report->kinds[id].nodes, i);
	}
}

/* One of the job's nodes, if they are all of one kind; or NONE. */
static int node_of(const fitting_t *fitting, const past_job_t *job)
{
	names_t names = { NULL };
	int64_t allowance = MOST_HOSTS;
	ints_t ids = { 0 };
	int first = NONE;

	if (!job->node_list)
		return fitting->report.count == 1 ? 0 : NONE;
	names.arena = arena_create();
	hosts_expand(job->node_list, &names, &ids, &allowance);
	for (int i = 0; i < names.count && (!i || first != NONE); i++) {
		int node = names_find(&fitting->settings->nodes, names.at[i]);

		if (!i || node == NONE)
			first = node;
		else if (fitting->kind_of[node] != fitting->kind_of[first])
			first = NONE;
	}
	arena_destroy(names.arena);
	return first;
}

/*
 * The energy is the whole node's, so the use is that of all jobs there. A
 * sample weighs its node time.
 */
static power_sample_t sample_of(const past_job_t *job, const node_fit_t *kind)
{
	power_sample_t sample = { { 1, job->cpus_around, job->gpus_around },
				  job->watts,
				  (double) job->run * job->nodes };

	if (job->cpus_around <= 0) {
		sample.use[TERM_CPU] = job->cpus
					       ? (double) job->cpus / job->nodes
					       : kind->cpus;
		sample.use[TERM_GPU] = job->cpus || job->gpus
					       ? (double) job->gpus / job->nodes
					       : kind->gpus;
	}
	return sample;
}

/* What the site's own rates give the node; 0 if it has none. */
static double given_watts(const fitting_t *fitting, int node,
			  const node_fit_t *kind, const power_sample_t *sample)
{
	const model_t *model = fitting->model;
	int resource = resource_in_watts(model),
	    gpu = rates_find_gres(model, "gpu", kind->gpu_type);
	const rate_t *rate =
		resource == NONE
			? NULL
			: rates_of(&model->resources[resource],
				   names_find(
					   &model->nodes,
					   fitting->settings->nodes.at[node]));

	if (!rate)
		return 0;
	return (double) rate->idle +
	       ((double) rate->per_node +
		(double) rate->per_cpu * sample->use[TERM_CPU] +
		(gpu == NONE ? 0
			     : (double) rate->per_gres[gpu] *
				       sample->use[TERM_GPU])) /
		       EXACT_ONE;
}

static void judge(verdict_on_rates_t *verdict, const power_sample_t *sample,
		  double watts)
{
	if (watts <= 0)
		return;
	verdict->jobs++;
	verdict->above += sample->watts > watts + 0.5;
	verdict->drawn += sample->weight * sample->watts;
	verdict->priced += sample->weight * watts;
}

static void add_job(arena_t *arena, fitting_t *fitting, const past_job_t *job)
{
	int node = node_of(fitting, job);
	node_fit_t *kind;
	power_sample_t sample;

	if (node == NONE) {
		fitting->report.unplaced++;
		return;
	}
	kind = &fitting->report.kinds[fitting->kind_of[node]];
	sample = sample_of(job, kind);
	*ARENA_PUSH(arena, kind->samples, kind->count) = sample;
	fitting->report.guessed +=
		job->cpus_around <= 0 && sample.use[TERM_CPU] < kind->cpus;
	judge(&kind->given, &sample, given_watts(fitting, node, kind, &sample));
}

static void fit_kind(node_fit_t *kind)
{
	entry_t *ratios = xcalloc(kind->count, sizeof(*ratios));

	kind->fit = regression_fit(kind->samples, kind->count);
	for (int i = 0; i < kind->count; i++) {
		double watts = 0;

		for (int term = 0; term < RATE_TERMS; term++)
			watts += kind->fit.rates[term] *
				 kind->samples[i].use[term];
		judge(&kind->fitted, &kind->samples[i], watts);
		ratios[i].key =
			(int64_t) (EXACT_ONE * kind->samples[i].watts / watts);
	}
	sort_entries(ratios, kind->count);
	kind->ratio_p95 =
		(double) ratios[divide_up(95LL * kind->count, 100) - 1].key /
		EXACT_ONE;
	xfree(ratios);
}

static int fit_and_print(const command_t *command, const history_t *history,
			 fitting_t *fitting)
{
	fit_report_t *report = &fitting->report;

	if (!history->with_energy)
		return fail(
			STATUS_FAULT,
			"no job has any energy; add ConsumedEnergyRaw to the --format of sacct, which has it under AcctGatherEnergyType");
	find_kinds(command->arena, fitting);
	FOR_EACH (const past_job_t, job, history->jobs, history->count) {
		if (job->watts)
			add_job(command->arena, fitting, job);
	}
	if (report->unplaced == history->with_energy)
		return fail(
			STATUS_FAULT,
			"no job is known to have run on one kind of node of slurm.conf; add NodeList to the --format of sacct");
	report->unrecorded = history->count - history->with_energy;
	FOR_EACH (node_fit_t, kind, report->kinds, report->count) {
		kind->node_list = arena_adopt(
			command->arena,
			hosts_format(&fitting->settings->nodes, &kind->nodes));
		if (kind->count)
			fit_kind(kind);
	}
	fit_print(command, report);
	return STATUS_OK;
}

int command_fit(const command_t *command)
{
	const char *folder = command->operands[0];
	fitting_t fitting = { 0 };
	model_t *model = NULL;
	history_t *history;
	diags_t *diags;
	int status = STATUS_FAULT;

	if (!command->jobs)
		return fail(STATUS_USAGE, "fit needs --jobs FILE; see --help");
	diags = diags_create();
	if ((history = history_open(command, diags))) {
		fitting.settings = settings_read(
			command->arena,
			folder ? arena_printf(command->arena, "%s/slurm.conf",
					      folder)
			       : compat_slurm_conf_path(),
			diags);
		fitting.model = model =
			settings_load_model(fitting.settings, diags);
	}
	if (model)
		status = fit_and_print(command, history, &fitting);
	else
		print_diags(diags, stderr);
	model_destroy(model);
	history_destroy(history);
	diags_destroy(diags);
	return status;
}
