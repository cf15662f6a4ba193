/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "simulate/controller/internal.h"

bool controller_lost(controller_t *controller, const char *what)
{
	result_fail(controller->result, "the private slurmctld did not %s: %s",
		    what, slurm_strerror(errno));
	return false;
}

static replay_node_t describe_node(const controller_t *controller,
				   const node_info_t *node)
{
	const model_t *power = controller->scenario->power_model;
	char *rest = arena_strdup(controller->arena, node->gres);
	replay_node_t facts = { .is_metered = !power };
	gres_item_t item;

	while (gres_text_next(&rest, &item))
		facts.gpus += strcmp(item.name, "gpu") ? 0 : (int) item.count;
	if (power && node->name) {
		const resource_t *resource =
			&power->resources[resource_in_watts(power)];
		int id = names_find(&power->nodes, node->name);
		const rate_t *rate = rates_of(resource, id);

		facts.is_metered = membership_class(&resource->members, id);
		facts.idle = rate ? rate->idle : 0;
	}
	return facts;
}

/*
 * An empty slot gets a name that no node can have, so that the indexes agree.
 */
static bool read_nodes(controller_t *controller)
{
	const model_t *model = controller->scenario->model;
	arena_t *arena = controller->arena;

	if (slurm_load_node(0, &controller->nodes, SHOW_ALL))
		return controller_lost(controller, "list its nodes");
	controller->facts = ARENA_NEW(arena, replay_node_t,
				      controller->nodes->record_count);
	controller->kinds = kinds_create(arena, model);
	for (uint32_t i = 0; i < controller->nodes->record_count; i++) {
		const node_info_t *node = &controller->nodes->node_array[i];
		const char *name =
			node->name ? node->name : arena_printf(arena, " %u", i);
		node_kind_t kind = { node->cpus_efctv, node->threads };

		names_add(&controller->node_names, name);
		ints_push(arena, &controller->node_ids,
			  names_find(&model->nodes, name));
		controller->facts[i] = describe_node(controller, node);
		kind_add_gres(model, node->gres, &kind);
		kinds_set(controller->kinds, controller->node_ids.at[i], &kind);
		controller->result->nodes +=
			node->name && !IS_NODE_FUTURE(node);
	}
	return true;
}

static bool read_partitions(controller_t *controller)
{
	if (slurm_load_partitions(0, &controller->partitions, SHOW_ALL))
		return controller_lost(controller, "list its partitions");
	if (!controller->partitions->record_count)
		result_fail(controller->result,
			    "slurm.conf has no partition; add one");
	return controller->partitions->record_count;
}

static bool read_licences(controller_t *controller)
{
	license_info_msg_t *rows;

	if (slurm_load_licenses(0, &rows, SHOW_ALL))
		return controller_lost(controller, "list its licences");
	for (uint32_t i = 0; i < rows->num_lic; i++)
		names_add(&controller->licences, rows->lic_array[i].name);
	slurm_free_license_info_msg(rows);
	return true;
}

/*
 * A QOS or an operator lets a job pass them, so one that really ran may have.
 */
static bool lift_limits(controller_t *controller)
{
	FOR_EACH (const partition_info_t, partition,
		  controller->partitions->partition_array,
		  controller->partitions->record_count) {
		update_part_msg_t update;

		slurm_init_part_desc_msg(&update);
		update.name = partition->name;
		update.max_time = update.max_nodes = INFINITE;
		update.min_nodes = 0;
		if (slurm_update_partition(&update))
			return controller_lost(controller,
					       "change a partition");
	}
	return true;
}

controller_t *controller_open(arena_t *arena, const scenario_t *scenario,
			      result_t *result)
{
	controller_t *controller = ARENA_NEW(arena, controller_t, 1);

	*controller = (controller_t) { arena, scenario, result,
				       .node_names.arena = arena,
				       .licences.arena = arena };
	slurm_init(NULL);
	if (!read_nodes(controller) || !read_partitions(controller) ||
	    !read_licences(controller) ||
	    ((scenario->history->parts & HAS_STARTS) &&
	     !lift_limits(controller)))
		return NULL;
	controller->turns =
		ARENA_NEW(arena, int, controller->partitions->record_count);
	return controller;
}

const partition_info_t *controller_partition(const controller_t *controller,
					     const char *name)
{
	const partition_info_t *all = controller->partitions->partition_array,
			       *otherwise = all;

	for (uint32_t i = 0; i < controller->partitions->record_count; i++) {
		if (!xstrcmp(all[i].name, name))
			return &all[i];
		if (all[i].flags & PART_FLAG_DEFAULT)
			otherwise = &all[i];
	}
	return otherwise;
}

ints_t controller_node_ids(const controller_t *controller)
{
	return controller->node_ids;
}

ints_t controller_find_nodes(const controller_t *controller, const char *list)
{
	names_t names = { arena_create() };
	int64_t allowance = MOST_REPLAY_NODES;
	ints_t listed = { 0 }, found = { 0 };

	hosts_expand(list, &names, &listed, &allowance);
	found.at = xcalloc(names.count + 1, sizeof(int));
	for (int i = 0; i < names.count; i++) {
		found.at[found.count] =
			names_find(&controller->node_names, names.at[i]);
		found.count += found.at[found.count] != NONE;
	}
	arena_destroy(names.arena);
	return found;
}

/* They are pairs of a first and a last index, and end with -1. */
static ints_t expand_ranges(const controller_t *controller,
			    const int32_t *range)
{
	ints_t nodes = {
		xcalloc(controller->nodes->record_count + 1, sizeof(int)), 0
	};

	for (; range && *range >= 0; range += 2) {
		for (int i = range[0]; i <= range[1]; i++)
			nodes.at[nodes.count++] = i;
	}
	return nodes;
}

/*
 * Takes over the nodes, which are Slurm's indexes. With no CPUs it has them
 * whole.
 */
static grant_t grant_of(const controller_t *controller, ints_t nodes,
			const partition_info_t *partition, double cpus_on_each)
{
	grant_t grant = {
		nodes,
		.topology =
			model_topology(controller->scenario->model,
				       COMPAT_PARTITION_TOPOLOGY(partition)),
		.kinds = controller->kinds,
		.most_seconds = partition->max_time == INFINITE
					? 0
					: 60 * (time_t) partition->max_time,
	};

	for (int i = 0; i < nodes.count; i++) {
		const replay_node_t *facts = &controller->facts[nodes.at[i]];

		grant.cpus +=
			controller->nodes->node_array[nodes.at[i]].cpus_efctv;
		grant.gpus += facts->gpus;
		grant.metered += facts->is_metered;
		grant.idle += (double) facts->idle;
		nodes.at[i] = controller->node_ids.at[nodes.at[i]];
	}
	grant.cpus = MAX(grant.cpus / MAX(nodes.count, 1), 1);
	grant.gpus /= MAX(nodes.count, 1);
	grant.idle /= MAX(nodes.count, 1);
	grant.share =
		nodes.count *
		(cpus_on_each > 0 ? MIN(cpus_on_each / grant.cpus, 1) : 1);
	return grant;
}

bool controller_grant(controller_t *controller, uint32_t id, grant_t *grant)
{
	job_info_msg_t *jobs;
	const slurm_job_info_t *job;
	ints_t nodes;

	if (slurm_load_job(&jobs, COMPAT_JOB(id), SHOW_ALL) ||
	    !jobs->record_count)
		return controller_lost(controller, "show a job");
	job = jobs->job_array;
	nodes = expand_ranges(controller, job->node_inx);
	*grant = grant_of(controller, nodes,
			  controller_partition(controller, job->partition),
			  (double) job->num_cpus / MAX(nodes.count, 1));
	grant->comment = xstrdup(job->system_comment);
	slurm_free_job_info_msg(jobs);
	return true;
}

static ints_t deal_nodes(controller_t *controller,
			 const partition_info_t *partition, int count)
{
	int *turn = &controller->turns[partition -
				       controller->partitions->partition_array];
	ints_t all = expand_ranges(controller, partition->node_inx);
	ints_t dealt = { xcalloc(MIN(count, all.count) + 1, sizeof(int)),
			 MIN(count, all.count) };

	for (int i = 0; i < dealt.count; i++, *turn = (*turn + 1) % all.count)
		dealt.at[i] = all.at[*turn];
	xfree(all.at);
	return dealt;
}

grant_t controller_recorded_grant(controller_t *controller,
				  const past_job_t *job)
{
	const partition_info_t *partition =
		controller_partition(controller, job->partition);
	ints_t nodes = controller_find_nodes(
		controller, job->node_list ? job->node_list : "");

	if (nodes.count != job->nodes) {
		xfree(nodes.at);
		nodes = deal_nodes(controller, partition, job->nodes);
		controller->result->unplaced++;
	}
	return grant_of(controller, nodes, partition,
			controller->scenario->has_whole_nodes
				? 0
				: (double) job->cpus / job->nodes);
}
