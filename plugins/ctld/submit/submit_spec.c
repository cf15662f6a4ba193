/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/submit/submit.h"

static uint32_t given(uint32_t value, uint32_t otherwise)
{
	return value && value != NO_VAL ? value : otherwise;
}

/* Reads the first item of a list such as "gres/gpu:a100:4,gres/nic:1". */
static uint64_t count_of(const char *list, gres_spec_t *gres)
{
	const char *item = xstrstr(list, "gres/");
	char *name = item ? xstrndup(item + strlen("gres/"),
				     strcspn(item + strlen("gres/"), ","))
			  : NULL;
	char *mark = name ? strrchr(name, strchr(name, '=') ? '=' : ':') : NULL;
	int64_t count = 0;

	if (mark && !number_parse(mark + 1, INT_MAX, &count)) {
		*mark = '\0';
		if (!*gres->name && strlen(name) < sizeof(gres->name))
			snprintf(gres->name, sizeof(gres->name), "%s", name);
	}
	if (xstrcmp(name, gres->name))
		count = 0;
	xfree(name);
	return count;
}

static gres_spec_t gres_of(const char *per_job, const char *per_node,
			   const char *per_task, uint32_t tasks)
{
	gres_spec_t gres = { 0 };
	uint64_t each;

	gres.per_job = count_of(per_job, &gres);
	each = count_of(per_task, &gres);
	gres.per_job = MAX(gres.per_job, each * given(tasks, 1));
	gres.per_node = count_of(per_node, &gres);
	return gres;
}

/* A whole node comes without its GPUs if the job asks for shares of them. */
static bool mentions_shares(const job_desc_msg_t *job)
{
	const char *lists[] = { job->tres_per_job, job->tres_per_node,
				job->tres_per_task, job->tres_per_socket };

	for (int i = 0; i < COUNT_OF(lists); i++) {
		if (xstrstr(lists[i], "shard") || xstrstr(lists[i], "mps"))
			return true;
	}
	return false;
}

submit_spec_t submit_spec_of_submission(const job_desc_msg_t *job)
{
	return (submit_spec_t){
		.options = {
			.flags = job->bitflags,
			.min_nodes = given(job->min_nodes, 1),
			.max_nodes = given(job->max_nodes, INT_MAX),
			.min_cpus = given(job->min_cpus, 1),
			.segment = job->segment_size == NO_VAL16 ? 0 : job->segment_size,
			.contiguous = job->contiguous == 1,
			.least_loaded = slurm_conf.select_type_param & COMPAT_SELECT(LLN),
		},
		.partitions = job->partition ? job->partition :
			      job->reservation || !default_part_loc ? NULL : default_part_loc->name,
		.gres = gres_of(job->tres_per_job, job->tres_per_node, job->tres_per_task, job->num_tasks),
		.exclusive = job->shared == JOB_SHARED_NONE && job->core_spec == NO_VAL16 && !mentions_shares(job),
		.required = job->req_nodes,
		.excluded = job->exc_nodes,
		.component = job->het_job_offset,
	};
}

submit_spec_t submit_spec_of_update(const job_desc_msg_t *update,
				    const job_record_t *job)
{
	const job_details_t *details = job->details;
	uint32_t min_nodes = given(update->min_nodes, details->min_nodes);
	uint32_t max_nodes =
		given(update->max_nodes, given(details->max_nodes, INT_MAX));
	submit_spec_t spec = {
		.options = job_options_of(job, min_nodes, min_nodes, INT_MAX),
		.partitions =
			update->partition ? update->partition : job->partition,
		.required = update->req_nodes ? update->req_nodes
					      : details->req_nodes,
		.excluded = update->exc_nodes ? update->exc_nodes
					      : details->exc_nodes,
		.component = NO_VAL,
	};

	spec.options.max_nodes = MAX(max_nodes, min_nodes);
	/* Slurm works the CPUs out again when the size changes. */
	if (update->min_nodes != NO_VAL || update->num_tasks != NO_VAL)
		spec.options.min_cpus = 1;
	spec.options.min_cpus = given(update->min_cpus, spec.options.min_cpus);
	return spec;
}

void submit_spec_quote(const submit_spec_t *spec, quote_t *quote)
{
	char *type = xstrdup(spec->gres.name), *name = strsep(&type, ":");
	int64_t least =
		(int64_t) MAX(spec->gres.per_node, !!spec->gres.per_job);

	*quote = (quote_t) {
		job_quote_kinds(),
		spec->exclusive ? BY_NODE : BY_CPU,
		.gres = { { rates_find_gres(site.model, name, type), !type, 1,
			    least } },
		.gres_count = 1,
		.least = { 1, (uint32_t) least },
		.totals = { spec->options.min_cpus, spec->gres.per_job },
	};
	xfree(name);
}
