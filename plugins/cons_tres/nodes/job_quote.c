/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/nodes/nodes.h"

static arena_t *arena;
static kinds_t *kinds;
static uint64_t generation;
static const bool *asleep;
static int asleep_count;

void job_quote_set_asleep(const bool *by_id, int count)
{
	asleep = by_id;
	asleep_count = count;
	kinds = NULL;
}

const kinds_t *job_quote_kinds(void)
{
	const int *ids = site_node_ids();
	node_record_t *node;

	if (kinds && generation == hardware_get()->generation)
		return kinds;
	generation = hardware_get()->generation;
	arena_destroy(arena);
	kinds = kinds_create(arena = arena_create(), site.model);
	for (int i = 0; (node = next_node(&i)); i++) {
		node_kind_t kind = { node->cpus_efctv, node->tpc,
				     node->cpus / MAX(node->tot_sockets, 1),
				     .is_asleep = ids[i] != NONE &&
						  ids[i] < asleep_count &&
						  asleep[ids[i]] };

		gres_price_add_kind(site.model, node, &kind);
		kinds_set(kinds, ids[i], &kind);
	}
	return kinds;
}

static grain_t grain_of(const job_record_t *job)
{
	const part_record_t *part = job->part_ptr;
	uint16_t own = part ? part->cr_type & (COMPAT_SELECT(CORE) |
					       COMPAT_SELECT(SOCKET))
			    : 0;
	uint16_t type = slurm_conf.select_type_param;

	if ((job->details->whole_node & WHOLE_NODE_REQUIRED) ||
	    (part && !part->max_share))
		return BY_NODE;
	if (!(type & (COMPAT_SELECT(CORE) | COMPAT_SELECT(SOCKET))))
		return BY_CPU;
	return (own ? own : type) & COMPAT_SELECT(SOCKET) ? BY_SOCKET : BY_CORE;
}

static int limit_of(uint16_t value)
{
	return value && value < NO_VAL16 ? value : INT16_MAX;
}

static int threads_of(const job_details_t *details)
{
	const multi_core_data_t *layout = details->mc_ptr;

	return layout ? MIN(limit_of(layout->threads_per_core),
			    limit_of(layout->ntasks_per_core) *
				    MAX(details->cpus_per_task, 1))
		      : 0;
}

/* With a count of tasks too, --ntasks-per-node is only the most. */
static uint32_t least_cpus(const job_details_t *details)
{
	uint32_t task = MAX(details->cpus_per_task, 1),
		 each = details->ntasks_per_node;

	return each && details->num_tasks % each &&
			       details->pn_min_cpus == each * task
		       ? task
		       : MAX(details->pn_min_cpus, task);
}

/* On one node, nothing is open. */
static void give_all(quote_t *quote)
{
	for (int i = 0; i < MOST_TOTALS; i++)
		quote->least[i] = (uint32_t) MAX(
			quote->least[i], MIN(quote->totals[i], UINT32_MAX));
	for (int i = 0; i < quote->gres_count; i++) {
		if (quote->gres[i].total)
			quote->gres[i].count =
				quote->least[quote->gres[i].total];
	}
}

void job_quote(const job_record_t *job, quote_t *quote)
{
	const job_details_t *details = job->details;

	*quote = (quote_t) { job_quote_kinds(), BY_NODE };
	if (!details)
		return;
	quote->grain = grain_of(job);
	quote->threads = threads_of(details);
	if (details->mc_ptr && details->mc_ptr->ntasks_per_core == 1)
		quote->task_cpus = details->cpus_per_task;
	quote->least[0] = least_cpus(details);
	quote->totals[0] = details->min_cpus;
	gres_price_add_asks(job, quote);
	FOR_EACH (const gres_ask_t, ask, quote->gres, quote->gres_count)
		quote->least[0] = MAX(quote->least[0],
				      (uint32_t) MIN(ask->count, UINT16_MAX) *
					      ask->cpus_each);
	if (details->max_nodes == 1)
		give_all(quote);
}

bool job_layout_is_for(const job_record_t *job, bitstr_t *nodes)
{
	const job_resources_t *layout = job->job_resrcs;

	return layout && layout->cpus && layout->node_bitmap &&
	       bit_size(layout->node_bitmap) == bit_size(nodes) &&
	       bit_equal(layout->node_bitmap, nodes) &&
	       layout->nhosts >= (uint32_t) bit_set_count(nodes);
}

static void allot(const allocation_t *allocation, int nth, const rate_t *rate,
		  allotment_t *allotment)
{
	const job_layout_t *layout = allocation->context;
	const quote_t *quote = layout->quote;
	int id = allocation->nodes->at[nth];
	job_node_t node = { site.model, kinds_of(quote->kinds, id), rate,
			    layout->indexes[nth], nth };

	if (layout->has_started)
		gres_price_allot_held(layout->job, &node, allotment);
	else if (quote->grain == BY_NODE)
		quote_allot(quote, id, rate, NULL, false, allotment);
	else
		gres_price_allot_selected(layout->job, &node, allotment);
	quote_allot_cpus(quote, node.kind, layout->job->job_resrcs->cpus[nth],
			 allotment);
}

allocation_t job_layout_allocation(const job_layout_t *layout)
{
	return (allocation_t) { .allot = allot, .context = layout };
}
