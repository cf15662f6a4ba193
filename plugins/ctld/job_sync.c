/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/job_sync.h"

#include "ledger/record.h"
#include "ctld/reservations.h"
#include "ctld/licenses.h"

typedef struct {
	ledger_t *ledger;
	int *watched; /* job ids */
	int watched_count;
	time_t reviewed;
	bool use_changed;
	uint64_t releases;
} books_t;

static books_t books;

ledger_t *books_ledger(void)
{
	return books.ledger;
}

static time_t duration_of(const job_record_t *job)
{
	const part_record_t *part = job->part_ptr;
	uint32_t minutes = job->time_limit;

	if (minutes == NO_VAL && part)
		minutes = part->default_time != NO_VAL ? part->default_time
						       : part->max_time;
	return 60 * (time_t) MAX(MIN(minutes, YEAR_MINUTES), 1);
}

static time_t end_of(const job_record_t *job, time_t now)
{
	if (IS_JOB_COMPLETING(job))
		return now;
	return IS_JOB_SUSPENDED(job) ? now + duration_of(job) : job->end_time;
}

/* As in Slurm's queue: a reservation counts most, then the partition's tier. */
static uint64_t tier_of(const job_record_t *job)
{
	return (job->resv_ptr ? 1 << 16 : 0) |
	       (job->part_ptr ? job->part_ptr->priority_tier : 0);
}

static uint64_t rank_of(uint64_t tier, const job_record_t *job)
{
	return tier << 32 | job->priority;
}

viewpoint_t books_viewpoint(const job_record_t *job, time_t start)
{
	time_t now = time(NULL);

	start = MAX(start, now);
	return (viewpoint_t) {
		.now = now,
		.start = start,
		.end = start + duration_of(job),
		.owner = job->job_id,
		.priority = rank_of(tier_of(job), job),
		.het_job_id = job->het_job_id,
		.resv_id = job->resv_ptr ? job->resv_ptr->resv_id : 0,
	};
}

/* A MODE_1 layer keeps paying for as long as the job runs. */
static void recall_layers(const job_record_t *job, const ints_t *nodes,
			  request_t *request)
{
	const claim_t *claim =
		ledger_find(books.ledger, CLAIM_HELD, job->job_id);

	record_recall(site.model, job->system_comment, request);
	for (int i = 0; i < request->count; i++) {
		demand_t *demand = &request->at[i];
		bool overlaps = false;

		for (int j = 0; demand->layer != NONE && j < nodes->count; j++)
			overlaps |= ints_has(
				&site.model->layers[demand->layer].nodes,
				nodes->at[j]);
		if (!overlaps && !job->resize_time)
			demand->layer = NONE;
	}
	for (int i = 0; claim && i < claim->charge.count; i++) {
		int layer = claim->charge.at[i].layer;
		int resource = site.model->layers[layer].resource;
		demand_t *demand = request_find(request, resource);

		if (demand && site.model->resources[resource].mode == MODE_1)
			demand->layer = layer;
	}
}

/* The end of a provisional claim, as select/stretch.h explains; or 0. */
static time_t tested_end(const job_record_t *job, bool is_new)
{
	const claim_t *claim =
		ledger_find(books.ledger, CLAIM_HELD, job->job_id);

	if (!job->time_min)
		return 0;
	if (is_new)
		return job->end_time;
	if (claim)
		return claim->provisional ? claim->end : 0;
	return record_tested(job->system_comment);
}

static void write_record(job_record_t *job, const request_t *request,
			 const charge_t *charge, time_t tested)
{
	char *record = record_charged(site.model, request, charge);

	record_add_tested(&record, tested);
	job_set_record(job, record);
}

static void charge_job(job_record_t *job, bool is_new)
{
	time_t tested = tested_end(job, is_new);
	ints_t nodes = site_nodes_in(job->node_bitmap);
	viewpoint_t view = books_viewpoint(job, 0);
	int64_t *room = xcalloc(site.model->layer_count + 1, sizeof(int64_t));
	request_t request;
	char *fault =
		request_parse(site.model, job_licences(job), NULL, &request);
	charge_t charge;

	if (!is_new)
		recall_layers(job, &nodes, &request);
	request_add_defaults(site.model, &request);
	books.use_changed |=
		ledger_remove(books.ledger, CLAIM_HELD, job->job_id);
	if (request.count)
		room_over(books.ledger, &view, room);
	/* Plans guide the choice of a MODE_1 layer, but caps decide it. */
	if (!charge_compute(site.model, &request, &nodes, room, &charge,
			    NULL)) {
		view.priority = UINT64_MAX;
		view.het_job_id = 0;
		view.end = view.start + 1;
		room_over(books.ledger, &view, room);
		charge_clear(&charge);
		charge_compute(site.model, &request, &nodes, room, &charge,
			       NULL);
	}
	write_record(job, &request, &charge, tested);
	if (charge.count) {
		claim_t *claim = ledger_add(books.ledger, CLAIM_HELD,
					    job->job_id, &charge);

		claim->end = tested ? tested : end_of(job, view.now);
		claim->provisional = tested;
		claim->resv_id = view.resv_id;
		books.use_changed = true;
	}
	xfree(fault);
	xfree(room);
	xfree(nodes.at);
}

static void show_use(void)
{
	if (books.use_changed)
		licenses_show_use(books.ledger);
	books.use_changed = false;
}

void books_charge(job_record_t *job)
{
	ledger_remove(books.ledger, CLAIM_PLANNED, job->job_id);
	if (site.model->resource_count)
		charge_job(job, true);
	else
		job_set_record(job, NULL);
	show_use();
}

void books_watch(const job_record_t *job)
{
	int count = books.watched_count;

	if (!books.ledger ||
	    !ledger_find(books.ledger, CLAIM_HELD, job->job_id) ||
	    (count && books.watched[count - 1] == (int) job->job_id))
		return;
	xrecalloc(books.watched, count + 1, sizeof(int));
	books.watched[books.watched_count++] = (int) job->job_id;
}

void books_expect_update(const job_record_t *job)
{
	ledger_remove(books.ledger, CLAIM_PLANNED, job->job_id);
	books.reviewed = 0;
}

/* Returns whether the job is still to be watched. */
static bool settle(uint32_t id)
{
	claim_t *claim = ledger_find(books.ledger, CLAIM_HELD, id);
	job_record_t *job = find_job_record(id);

	if (!claim)
		return false;
	if (job && IS_JOB_COMPLETING(job)) {
		claim->end = 0;
		return true;
	}
	books.releases++;
	if (job && job_holds_charge(job) && job->node_bitmap) {
		charge_job(job, false);
		return false;
	}
	ledger_remove(books.ledger, CLAIM_HELD, id);
	books.use_changed = true;
	if (job && IS_JOB_PENDING(job))
		job_set_record(job, NULL);
	return false;
}

/* Time limits change with no hook, and plugins overwrite SystemComment. */
static void review_holders(time_t now)
{
	for (int i = 0; i < ledger_count(books.ledger, CLAIM_HELD); i++) {
		claim_t *claim = ledger_at(books.ledger, CLAIM_HELD, i);
		const job_record_t *job = find_job_record(claim->owner);

		if (job && job_holds_charge(job) && !claim->provisional)
			claim->end = end_of(job, now);
		if (!job || !job_holds_charge(job) ||
		    !record_is_in(job->system_comment)) {
			xrecalloc(books.watched, books.watched_count + 1,
				  sizeof(int));
			books.watched[books.watched_count++] =
				(int) claim->owner;
		}
	}
}

static bool deserves_plan(const job_record_t *job)
{
	if (!job || !IS_JOB_PENDING(job) || !job->priority)
		return false;
	switch (job->state_reason) {
	case WAIT_NO_REASON:
	case WAIT_PRIORITY:
	case WAIT_RESOURCES:
	case WAIT_LICENSES:
		return true;
	default:
		/* Backfill clears a start that it no longer plans. */
		return job->start_time;
	}
}

static void review_plans(void)
{
	for (int i = ledger_count(books.ledger, CLAIM_PLANNED) - 1; i >= 0;
	     i--) {
		claim_t *plan = ledger_at(books.ledger, CLAIM_PLANNED, i);
		const job_record_t *job = find_job_record(plan->owner);

		if (deserves_plan(job))
			plan->priority = rank_of(plan->priority >> 32, job);
		else
			ledger_remove(books.ledger, CLAIM_PLANNED, plan->owner);
	}
}

void books_sync(void)
{
	time_t now = time(NULL);
	ints_t watched;
	int kept = 0;

	if (books.reviewed != now)
		review_holders(now);
	books.reviewed = now;
	watched = (ints_t) { books.watched, books.watched_count };
	ints_to_set(&watched);
	for (int i = 0; i < watched.count; i++) {
		if (settle(watched.at[i]))
			books.watched[kept++] = watched.at[i];
	}
	books.watched_count = kept;
	review_plans();
	reservations_sync(books.ledger);
	show_use();
}

bool books_unsettled(void)
{
	return books.ledger && books.watched_count;
}

ints_t books_ending(arena_t *arena)
{
	ints_t ending = { 0 };

	for (int i = 0; i < books.watched_count; i++)
		ints_push(arena, &ending, books.watched[i]);
	return ending;
}

uint64_t books_releases(void)
{
	return books.releases;
}

static int recharge(void *item, void *with_record)
{
	job_record_t *job = item;

	if (!job_holds_charge(job) || !job->node_bitmap ||
	    ledger_find(books.ledger, CLAIM_HELD, job->job_id) ||
	    (with_record && !record_is_in(job->system_comment)))
		return 0;
	charge_job(job, false);
	if (IS_JOB_COMPLETING(job))
		books_watch(job);
	return 0;
}

void books_open(void)
{
	books_close();
	books.ledger = ledger_create(site.model);
	/* Jobs that name their MODE_1 layers go before the others. */
	list_for_each(job_list, recharge, &books);
	list_for_each(job_list, recharge, NULL);
	reservations_forget();
	books.use_changed = true;
	books_sync();
}

void books_close(void)
{
	ledger_destroy(books.ledger);
	xfree(books.watched);
	books = (books_t) { 0 };
}
