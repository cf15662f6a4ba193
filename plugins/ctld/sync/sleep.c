/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/sync/sync.h"
#include "cons_tres/nodes/nodes.h"

typedef struct {
	sched_t *sched;
	arena_t *arena;
	bool *asleep; /* by the model's node */
	int count;
	int64_t *awake; /* by layer */
	bool is_quoted; /* prices have every change */
} sleep_state_t;

static sleep_state_t state;

static void set_asleep(int id, bool is_asleep)
{
	if (id == NONE || id >= state.count || state.asleep[id] == is_asleep)
		return;
	state.asleep[id] = is_asleep;
	state.is_quoted = false;
	rates_add_waking(site.model, id, is_asleep ? -1 : 1, state.awake);
}

/*
 * No state of Slurm's proves that a node is off; this is the nearest. One that
 * gives readings is not.
 */
static bool is_asleep(const node_record_t *node, int id)
{
	const meter_t *meter = metering_get();

	return COMPAT_NODE_IS_OFF(node) && !node->run_job_cnt &&
	       !node->comp_job_cnt && !node->sus_job_cnt &&
	       !compat_is_replay() &&
	       !(meter && id != NONE && id < meter->node_count &&
		 meter->nodes[id].watts);
}

void sleep_open(sched_t *sched)
{
	bool any = false;

	FOR_EACH (const resource_t, resource, site.model->resources,
		  site.model->resource_count)
		any |= resource->has_sleepers;
	if (!any)
		return;
	state = (sleep_state_t) { sched, arena_create(),
				  .count = site.model->nodes.count };
	state.asleep = ARENA_NEW(state.arena, bool, state.count);
	state.awake = ARENA_NEW(state.arena, int64_t, site.model->layer_count);
	for (int i = 0; i < site.model->layer_count; i++)
		state.awake[i] = site.model->layers[i].waking;
	sleep_review();
}

void sleep_close(void)
{
	job_quote_set_asleep(NULL, 0);
	arena_destroy(state.arena);
	state = (sleep_state_t) { 0 };
}

bool sleep_is_followed(void)
{
	return state.sched;
}

bool sleep_review(void)
{
	const int *ids = site_node_ids();
	const node_record_t *node;

	if (!state.sched)
		return false;
	for (int i = 0; (node = next_node(&i)); i++)
		set_asleep(ids[i], is_asleep(node, ids[i]));
	if (state.is_quoted)
		return false;
	state.is_quoted = true;
	job_quote_set_asleep(state.asleep, state.count);
	ledger_set_stray(state.sched->ledger, STRAY_AWAKE, state.awake);
	return true;
}

/*
 * Prices follow at the next review. Until then a job may pay for waking them
 * again.
 */
void sleep_note_start(const job_record_t *job)
{
	if (!state.sched)
		return;
	for (int i = 0; next_node_bitmap(job->node_bitmap, &i); i++)
		set_asleep(site_node_ids()[i], false);
	ledger_set_stray(state.sched->ledger, STRAY_AWAKE, state.awake);
}
