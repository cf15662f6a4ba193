/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "simulate/controller/internal.h"

static char *name_of(const history_t *history, const outage_t *outage)
{
	return xstrdup_printf("past-%d", (int) (outage - history->outages));
}

/*
 * sacctmgr has a row for each time that a reservation came round or was
 * changed.
 */
char *controller_reservation_of(const controller_t *controller,
				const past_job_t *job)
{
	const history_t *history = controller->scenario->history;
	time_t when = job->start == NO_START ? job->submit : job->start;
	const outage_t *first = NULL;

	FOR_EACH (const outage_t, outage, history->outages,
		  history->outage_count) {
		if (outage->reservation == job->reservation &&
		    outage->end > when &&
		    (!first || outage->start < first->start))
			first = outage;
	}
	return first ? name_of(history, first) : NULL;
}

/* The list does not say who might use it, so anybody may but root. */
static bool reserve_nodes(controller_t *controller, const outage_t *outage,
			  time_t now)
{
	const scenario_t *scenario = controller->scenario;
	ints_t nodes = controller_find_nodes(controller, outage->node_list);
	resv_desc_msg_t desc;
	char *name;
	bool is_made;

	slurm_init_resv_desc_msg(&desc);
	desc.name = name_of(scenario->history, outage);
	desc.node_list = hosts_format(&controller->node_names, &nodes);
	desc.users = "-root";
	desc.flags = RESERVE_FLAG_OVERLAP | RESERVE_FLAG_IGN_JOBS |
		     RESERVE_FLAG_NO_HOLD_JOBS;
	desc.start_time = scenario->first_step + MAX(outage->start, now);
	desc.end_time = scenario->first_step + MIN(outage->end, LAST_STEP);
	name = nodes.count ? slurm_create_reservation(&desc) : NULL;
	is_made = name;
	COMPAT_FREE_RESV_NAME(name);
	xfree(desc.name);
	xfree(desc.node_list);
	xfree(nodes.at);
	return is_made;
}

static void list_edges(controller_t *controller)
{
	const history_t *history = controller->scenario->history;

	controller->edges = ARENA_NEW(controller->arena, entry_t,
				      2 * history->outage_count);
	for (int i = 0; i < history->outage_count; i++) {
		controller->edges[controller->edge_count++] =
			(entry_t) { history->outages[i].start, 2 * i };
		controller->edges[controller->edge_count++] =
			(entry_t) { history->outages[i].end, 2 * i + 1 };
	}
	sort_entries(controller->edges, controller->edge_count);
}

bool controller_reserve(controller_t *controller, time_t now)
{
	const scenario_t *scenario = controller->scenario;

	for (int i = 0; !scenario->stock && i < scenario->limit_count; i++) {
		if ((errno = limit_reserve(scenario->model,
					   &scenario->limits[i], i + 1)))
			return controller_lost(controller, "take the limit");
	}
	FOR_EACH (const outage_t, outage, scenario->history->outages,
		  scenario->history->outage_count) {
		if (outage->reservation && outage->end > now)
			controller->result->outages_lost +=
				!reserve_nodes(controller, outage, now);
	}
	list_edges(controller);
	return true;
}

/*
 * Its jobs stay, since those that a failure ended are recorded with that end.
 */
static bool set_drained(controller_t *controller, int node, bool is_drained)
{
	update_node_msg_t update;

	slurm_init_update_node_msg(&update);
	update.node_names = (char *) controller->node_names.at[node];
	update.node_state = is_drained ? NODE_STATE_DRAIN : NODE_STATE_UNDRAIN;
	update.reason = is_drained ? "replay" : NULL;
	return IS_NODE_FUTURE((&controller->nodes->node_array[node])) ||
	       !slurm_update_node(&update) ||
	       controller_lost(controller, "change a node");
}

static bool pass_edge(controller_t *controller, const outage_t *outage,
		      bool is_end)
{
	ints_t nodes = controller_find_nodes(controller, outage->node_list);
	bool is_passed = true;

	controller->result->outages_lost += !nodes.count && !is_end;
	for (int i = 0; is_passed && i < nodes.count; i++) {
		int *outages = &controller->facts[nodes.at[i]].outages;

		if (is_end ? !--*outages : !(*outages)++)
			is_passed =
				set_drained(controller, nodes.at[i], !is_end);
	}
	xfree(nodes.at);
	return is_passed;
}

bool controller_follow_events(controller_t *controller, time_t now)
{
	for (; controller->next_edge < controller->edge_count &&
	       controller->edges[controller->next_edge].key <= now;
	     controller->next_edge++) {
		int item = controller->edges[controller->next_edge].item;
		const outage_t *outage =
			&controller->scenario->history->outages[item / 2];

		if (!outage->reservation &&
		    !pass_edge(controller, outage, item % 2))
			return false;
	}
	return true;
}

time_t controller_next_outage(const controller_t *controller)
{
	return controller->next_edge < controller->edge_count &&
			       controller->edges[controller->next_edge].key <
				       LAST_STEP
		       ? controller->edges[controller->next_edge].key
		       : INT64_MAX;
}
