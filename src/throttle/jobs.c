/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "throttle/internal.h"

static void identify(void *item, const char **key, uint32_t *length)
{
	*key = (const char *) &((throttled_job_t *) item)->id;
	*length = sizeof(uint32_t);
}

static void free_job(void *item)
{
	throttled_job_t *job = item;

	xfree(job->nodes);
	xfree(job->costs);
	xfree(job->granted);
	xfree(job->booked);
	xfree(job);
}

throttle_t *throttle_create(const ledger_t *ledger, meter_t *meter)
{
	const model_t *model = ledger_model(ledger);
	throttle_t *throttle = xmalloc(sizeof(*throttle));
	int layers = model->layer_count + 1;

	*throttle = (throttle_t) {
		model,
		ledger,
		model->meter.resource == model->enforced ? meter : NULL,
		xhash_init(identify, free_job),
		.granted = xcalloc(layers, sizeof(int64_t)),
		.booked = xcalloc(layers, sizeof(int64_t)),
		.is_falling = xcalloc(layers, sizeof(bool)),
		.scratch = xcalloc(layers, sizeof(share_cost_t)),
		.scratch_granted = xcalloc(layers, sizeof(int64_t)),
	};
	return throttle;
}

void throttle_destroy(throttle_t *throttle)
{
	if (!throttle)
		return;
	xhash_free(throttle->by_id);
	xfree(throttle->jobs);
	xfree(throttle->granted);
	xfree(throttle->booked);
	xfree(throttle->is_falling);
	xfree(throttle->scratch);
	xfree(throttle->scratch_granted);
	xfree(throttle);
}

throttled_job_t *throttle_find(const throttle_t *throttle, uint32_t id)
{
	return throttle ? xhash_get(throttle->by_id, (const char *) &id,
				    sizeof(id))
			: NULL;
}

static throttled_job_t *add_job(throttle_t *throttle,
				const throttle_entry_t *entry)
{
	throttled_job_t *job = xmalloc(sizeof(*job));

	*job = (throttled_job_t) { entry->id, entry->leader,
				   .stage = STAGE_RUNNING, .note = entry->note,
				   .slot = throttle->count };
	if (!(throttle->count & (throttle->count - 1)))
		xrecalloc(throttle->jobs, MAX(2 * throttle->count, 1),
			  sizeof(throttled_job_t *));
	throttle->jobs[throttle->count++] = job;
	xhash_add(throttle->by_id, job);
	return job;
}

static throttled_node_t describe_node(const throttled_job_t *job,
				      const throttle_entry_t *entry, int nth)
{
	const share_range_t *range = &entry->range;
	int id = entry->nodes->at[nth];
	const throttled_node_t *known =
		job->nodes ? throttle_node(job, id) : NULL;

	return known ? *known
		     : (throttled_node_t) { id, range->least[nth],
					    range->swing[nth], range->most[nth],
					    entry->lost ? entry->lost[nth] : 0,
					    entry->over ? entry->over[nth] : 0,
					    MOST_AMOUNT, entry->held,
					    /*
					     * One that has nothing to give up
					     * need not answer.
					     */
					    range->swing[nth]
						    ? CONTACT_AWAITED
						    : CONTACT_ANSWERS };
}

/*
 * A node in no layer of the enforced resource pays nothing, even to followers.
 */
static void set_nodes(const model_t *model, throttled_job_t *job,
		      const throttle_entry_t *entry)
{
	entry_t *order = xcalloc(entry->nodes->count + 1, sizeof(*order));
	throttled_node_t *nodes =
		xcalloc(entry->nodes->count + 1, sizeof(*nodes));
	int count = 0;

	for (int i = 0; model->enforced != NONE && i < entry->nodes->count;
	     i++) {
		if (membership_class(&model->resources[model->enforced].members,
				     entry->nodes->at[i]))
			order[count++] = (entry_t) { entry->nodes->at[i], i };
	}
	sort_entries(order, count);
	for (int i = 0; i < count; i++)
		nodes[i] = describe_node(job, entry, order[i].item);
	xfree(order);
	xfree(job->nodes);
	job->nodes = nodes;
	job->node_count = count;
}

throttled_job_t *throttle_track(throttle_t *throttle,
				const throttle_entry_t *entry, time_t now)
{
	throttled_job_t *job = throttle_find(throttle, entry->id);
	int debits = ledger_find(throttle->ledger, CLAIM_HELD, entry->id)
			     ->charge.count +
		     1;

	if (!job)
		job = add_job(throttle, entry);
	throttle_uncount(throttle, job);
	job->range = entry->range;
	job->range.least = job->range.swing = job->range.most = NULL;
	set_nodes(throttle->model, job, entry);
	xrecalloc(job->costs, debits, sizeof(*job->costs));
	xrecalloc(job->granted, debits, sizeof(*job->granted));
	xrecalloc(job->booked, debits, sizeof(*job->booked));
	throttle_recount(throttle, job, now);
	return job;
}

void throttle_forget(throttle_t *throttle, uint32_t id)
{
	throttled_job_t *job = throttle_find(throttle, id);

	if (!job)
		return;
	throttle_uncount(throttle, job);
	throttle->delayed -= job->stage == STAGE_DELAYED;
	throttle->jobs[job->slot] = throttle->jobs[--throttle->count];
	throttle->jobs[job->slot]->slot = job->slot;
	xhash_delete(throttle->by_id, (const char *) &id, sizeof(id));
}

void throttle_set_pace(throttle_t *throttle, throttled_job_t *job, int pace,
		       time_t now)
{
	if (pace == job->note.pace)
		return;
	job->note.credit = throttle_note_credit(&job->note, now);
	job->note.at = now;
	job->note.pace = pace;
	job->has_changed = throttle->has_changes = true;
}

void throttle_set_stage(throttle_t *throttle, throttled_job_t *job,
			job_stage_t stage, time_t now)
{
	throttle->delayed +=
		(stage == STAGE_DELAYED) - (job->stage == STAGE_DELAYED);
	job->stage = stage;
	if (stage != STAGE_RUNNING)
		throttle_set_pace(throttle, job, 100, now);
	throttle_recount(throttle, job, now);
}

/* An order that has been given since is still to reach the node. */
void throttle_hear(throttled_job_t *job, int id, int share, int lost)
{
	throttled_node_t *node = throttle_node(job, id);

	if (!node || !node->swing)
		return;
	node->contact = lost == NONE ? CONTACT_SILENT : CONTACT_ANSWERS;
	if (lost == NONE)
		return;
	node->lost = lost;
	node->held = MAX(share, job->note.share);
}
