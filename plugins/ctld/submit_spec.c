/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/submit_spec.h"

#include "ledger/room.h"

/* What the earlier components of a heterogeneous job pay wherever they run. */
static _Thread_local charge_t earlier;

typedef struct {
	const submit_spec_t *spec;
	const request_t *request;
	const int64_t *room;
	bool possible;
	char *reason;
	charge_t certain;
} check_t;

static uint32_t given(uint32_t value, uint32_t otherwise)
{
	return value && value != NO_VAL ? value : otherwise;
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
			.least_loaded = slurm_conf.select_type_param & COMPAT_LLN,
		},
		.partitions = job->partition ? job->partition :
			      job->reservation || !default_part_loc ? NULL : default_part_loc->name,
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

/* Slurm itself reports a list that it cannot read. */
static bitstr_t *bitmap_of(const char *hosts)
{
	bitstr_t *bitmap = NULL;

	if (hosts && *hosts &&
	    node_name2bitmap((char *) hosts, true, &bitmap, NULL))
		FREE_NULL_BITMAP(bitmap);
	return bitmap;
}

/* A list longer than the job gives the nodes to choose from. */
static bitstr_t *find_candidates(const submit_spec_t *spec,
				 const part_record_t *part, bitstr_t **required)
{
	bitstr_t *nodes = bit_copy(part->node_bitmap);
	bitstr_t *excluded = bitmap_of(spec->excluded);

	*required = bitmap_of(spec->required);
	if (*required &&
	    (uint32_t) bit_set_count(*required) > spec->options.min_nodes) {
		if ((uint32_t) bit_set_count(*required) >=
		    spec->options.max_nodes)
			bit_and(nodes, *required);
		FREE_NULL_BITMAP(*required);
	}
	if (excluded)
		bit_and_not(nodes, excluded);
	FREE_NULL_BITMAP(excluded);
	return nodes;
}

static void note_certain(check_t *check, const placement_t *placement,
			 bitstr_t *nodes)
{
	int count = bit_set_count(nodes);
	charge_t charge;

	charge_compute(site.model, check->request, &placement->nodes,
		       check->room, &charge, NULL);
	for (int i = 0; i < charge.count; i++) {
		const layer_t *layer = &site.model->layers[charge.at[i].layer];
		const resource_t *resource =
			&site.model->resources[layer->resource];

		if ((resource->mode != MODE_1 || resource->count == 1) &&
		    site_count_bits(&layer->nodes, nodes) == count)
			charge_add(&check->certain, charge.at[i].layer,
				   charge.at[i].amount);
	}
	charge_clear(&charge);
}

static void check_offer(check_t *check, candidates_t *candidates,
			shape_t *shape, bitstr_t *nodes)
{
	placement_t placement;
	refusal_t refusal;

	shape->want_nodes = shape->min_nodes;
	if (place_test(candidates, shape, check->room) != PLACE_NO_FIT) {
		check->possible = true;
		if (check->spec->component != NO_VAL &&
		    place_job(candidates, shape, check->room, &placement))
			note_certain(check, &placement, nodes);
		return;
	}
	place_explain(candidates, shape, check->room, &refusal);
	/* More nodes can reach another MODE_1 layer, or a larger block. */
	shape->want_nodes = shape->max_nodes;
	if (refusal.kind != REFUSED_LAYER ||
	    place_test(candidates, shape, check->room) != PLACE_NO_FIT)
		check->possible = true;
	else if (!check->reason)
		check->reason = xstrdup(refusal.text);
}

static bool is_named(const char *list, const char *name)
{
	size_t length = strlen(name);

	for (const char *at = list; at && (at = strstr(at, name)); at++) {
		if ((at == list || at[-1] == ',') &&
		    (!at[length] || at[length] == ','))
			return true;
	}
	return !list;
}

static int check_partition(void *item, void *context)
{
	const part_record_t *part = item;
	check_t *check = context;
	job_options_t options = check->spec->options;
	const int *ids = site_node_ids();
	bitstr_t *nodes, *required;
	node_record_t *node;
	method_t method;
	candidates_t *candidates;

	if (check->possible || !part->node_bitmap ||
	    !is_named(check->spec->partitions, part->name))
		return 0;
	options.part = part;
	nodes = find_candidates(check->spec, part, &required);
	method = method_for(&options, site_topology(compat_topology_name(part)),
			    nodes);
	candidates =
		candidates_create(site.model, method.topology, check->request);
	for (int i = 0; (node = next_node_bitmap(nodes, &i)); i++)
		candidates_add(candidates, i, ids[i],
			       &(traits_t) { .required = required &&
							 bit_test(required, i),
					     .tres_avail[0] = node->cpus });
	check_offer(check, candidates, &method.shape, nodes);
	candidates_destroy(candidates);
	FREE_NULL_BITMAP(nodes);
	FREE_NULL_BITMAP(required);
	return 0;
}

char *submit_spec_check(const submit_spec_t *spec, const request_t *request)
{
	check_t check = { .spec = spec, .request = request };
	int64_t *room;
	char *reason = NULL;

	if (!spec->component || spec->component == NO_VAL)
		charge_clear(&earlier);
	if (!request->count)
		return NULL;
	check.room = room = xcalloc(site.model->layer_count, sizeof(*room));
	room_when_empty(site.model, room);
	for (int i = 0; i < earlier.count; i++)
		room[earlier.at[i].layer] -= earlier.at[i].amount;
	list_for_each_ro(part_list, check_partition, &check);
	if (!check.possible && check.reason)
		reason = xstrdup_printf("the job %s %s", check.reason,
					earlier.count
						? "beside its other components"
						: "on an empty cluster");
	for (int i = 0; i < check.certain.count; i++)
		charge_add(&earlier, check.certain.at[i].layer,
			   check.certain.at[i].amount);
	charge_clear(&check.certain);
	xfree(check.reason);
	xfree(room);
	return reason;
}
