/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/sync/sync.h"
#include "cons_tres/cons_tres.h"

static bool is_on;
static uint64_t checks, reported;

void check_switch(bool on)
{
	is_on = on;
}

bool check_is_on(void)
{
	return is_on;
}

static void report(const char *fault)
{
	if (fault)
		error("Strata: invariant broken: %s", fault);
}

void check_model(void)
{
	if (is_on)
		report(model_check(site.model));
}

static bool same_debits(const charge_t *a, const charge_t *b)
{
	for (int i = 0; i < a->count && i < b->count; i++) {
		if (a->at[i].layer != b->at[i].layer ||
		    a->at[i].amount != b->at[i].amount)
			return false;
	}
	return a->count == b->count;
}

/* What a restart would charge the job must be what the ledger has. */
static void check_job(const ledger_t *ledger, const job_record_t *job)
{
	static const charge_t nothing;
	const claim_t *claim = ledger_find(ledger, CLAIM_HELD, job->job_id);
	const metered_job_t *metered = meter_find(metering_get(), job->job_id);
	request_t request;
	charge_t charge;
	job_price_t price;

	if (!job->node_bitmap || IS_JOB_COMPLETING(job) ||
	    !job_holds_charge(job) || (metered && metered->has_changed))
		return;
	price = job_price_held(job, job->system_comment, &request);
	job_price_add_unheld(&price);
	charge = job_price_charge(&price);
	if (metered)
		meter_apply(metering_get(), metered, BY_CLAIM, &charge);
	if (!same_debits(&charge, claim ? &claim->charge : &nothing))
		error("Strata: invariant broken: the ledger differs from the record of %pJ",
		      job);
	charge_clear(&charge);
	job_price_clear(&price);
}

void check_ledger(const ledger_t *ledger)
{
	if (!is_on)
		return;
	checks++;
	report(ledger_check(ledger));
	FOR_LIST (const job_record_t, job, job_list)
		check_job(ledger, job);
	FOR_CLAIMS (claim, ledger, CLAIM_HELD) {
		const job_record_t *job = find_job_record(claim->owner);

		if (!job || !job_holds_charge(job))
			report("a job that has ended still holds a claim");
	}
}

void check_report(void)
{
	search_counts_t picks = cons_tres_search_counts();

	if (reported == checks + picks.sampled + picks.full)
		return;
	reported = checks + picks.sampled + picks.full;
	check_model();
	info("Strata: %" PRIu64 " checks, %" PRIu64
	     " sampled searches, %" PRIu64 " full searches",
	     checks, picks.sampled, picks.full);
}
