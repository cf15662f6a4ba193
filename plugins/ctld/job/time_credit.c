/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/job/job.h"

#include "src/interfaces/accounting_storage.h"
#include "src/slurmctld/acct_policy.h"

/* A floating reservation keeps its distance, and is never reached. */
static time_t bound_by_nodes(const job_record_t *job, time_t latest)
{
	FOR_LIST (const slurmctld_resv_t, reservation, resv_list) {
		if (reservation == job->resv_ptr) {
			if (!(reservation->flags & RESERVE_FLAG_FLEX))
				latest = MIN(latest, reservation->end_time);
		} else if (reservation->start_time < latest &&
			   reservation->end_time > job->end_time &&
			   !(reservation->flags & RESERVE_FLAG_TIME_FLOAT) &&
			   reservation->node_bitmap && job->node_bitmap &&
			   bit_overlap_any(reservation->node_bitmap,
					   job->node_bitmap)) {
			latest = reservation->start_time;
		}
	}
	return latest;
}

static bool share_a_fixed_layer(const charge_t *a, const charge_t *b)
{
	FOR_EACH (const debit_t, one, a->at, a->count) {
		FOR_EACH (const debit_t, other, b->at, b->count) {
			if (one->layer == other->layer &&
			    !model_is_enforced(
				    site.model,
				    site.model->layers[one->layer].resource))
				return true;
		}
	}
	return false;
}

/* Lower shares make room for power that is set aside, but for nothing else. */
static time_t bound_by_layers(const job_record_t *job, const ledger_t *ledger,
			      time_t latest)
{
	const claim_t *held = ledger_find(ledger, CLAIM_HELD, job->job_id);

	FOR_CLAIMS (claim, ledger, CLAIM_RESERVED) {
		if (claim->start >= job->end_time && claim->start < latest &&
		    claim->resv_id != held->resv_id &&
		    share_a_fixed_layer(&held->charge, &claim->charge))
			latest = claim->start;
	}
	return latest;
}

int time_credit_room(const job_record_t *job, const ledger_t *ledger,
		     int minutes)
{
	time_t latest = job->end_time + 60 * (time_t) minutes;

	latest = bound_by_layers(job, ledger, bound_by_nodes(job, latest));
	return (int) (MAX(latest - job->end_time, 0) / 60);
}

/* A change of end_time alone would be erased at the next resume. */
void time_credit_give(job_record_t *job, int minutes)
{
	acct_policy_alter_job(job, job->time_limit + minutes);
	job->time_limit += minutes;
	job->end_time += 60 * (time_t) minutes;
	job->end_time_exp = job->end_time;
	jobacct_storage_g_job_start(acct_db_conn, job);
	last_job_update = time(NULL);
}

/*
 * Slurm has closed the job's account by then. An operator may have changed the
 * limit.
 */
void time_credit_take_back(job_record_t *job, int minutes)
{
	if (job->time_limit < NO_VAL && job->time_limit > (uint32_t) minutes)
		job->time_limit -= minutes;
}
