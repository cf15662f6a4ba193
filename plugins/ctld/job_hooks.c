/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A job's start, changes and end. */
#include "ctld/job_sync.h"
#include "cons_tres/sample.h"
#include "ctld/time_min.h"
#include "cons_tres/node_usage.h"

/* The last word, whatever chose the nodes: only caps count here, not plans. */
static bool may_start(job_record_t *job)
{
	viewpoint_t view = books_viewpoint(job, 0);
	shortfall_t shortfall;
	request_t request;
	int64_t *room;
	ints_t nodes;
	bool fits;

	job_request(job, &request);
	if (!request.count)
		return true;
	books_sync();
	view.priority = UINT64_MAX;
	view.het_job_id = 0;
	view.end = view.start + 1;
	room = xcalloc(site.model->layer_count, sizeof(*room));
	room_over(books_ledger(), &view, room);
	nodes = site_nodes_in(job->node_bitmap);
	fits = charge_fits(site.model, &request, &nodes, room, &shortfall);
	if (!fits) {
		char *reason = shortfall_describe(site.model, &shortfall);

		error("Strata: stopped %pJ at its start: it %s", job, reason);
		xfree(reason);
	}
	xfree(nodes.at);
	xfree(room);
	return fits;
}

int strata_select_job_begin(job_record_t *job)
{
	bool allowed;

	site_lock();
	allowed = books_ledger() && may_start(job);
	site_unlock();
	return allowed ? stock.job_begin(job) : SLURM_ERROR;
}

int strata_select_job_started(job_record_t *job)
{
	int rc = stock.select_nodeinfo_set(job);

	site_lock();
	node_usage_note_start(job);
	sample_jobs_changed();
	if (books_ledger() && job_holds_charge(job) && job->node_bitmap) {
		books_charge(job);
		if (job->time_min)
			stretch_expect();
	}
	site_unlock();
	return rc;
}

/* Merging would move one job's nodes under the other's request. */
int strata_select_job_expand(job_record_t *from, job_record_t *to)
{
	request_t giving, taking;

	site_lock();
	job_request(from, &giving);
	job_request(to, &taking);
	site_unlock();
	if (!giving.count && !taking.count)
		return stock.job_expand(from, to);
	info("Strata: %pJ cannot be merged into %pJ, since one has layered resources",
	     from, to);
	return ESLURM_NOT_SUPPORTED;
}

int strata_select_job_resized(job_record_t *job, node_record_t *node)
{
	site_lock();
	books_watch(job);
	sample_jobs_changed();
	site_unlock();
	return stock.job_resized(job, node);
}

int strata_select_job_suspend(job_record_t *job, bool held)
{
	site_lock();
	node_usage_note_suspension(job);
	site_unlock();
	return stock.job_suspend(job, held);
}

int strata_select_job_fini(job_record_t *job)
{
	site_lock();
	books_watch(job);
	sample_jobs_changed();
	site_unlock();
	return stock.job_fini(job);
}
