/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Planned prices, and shares as they move on nodes that lag, hang or are
 * metered.
 */
#include "support.h"

#include "sched/sched.h"
#include "throttle/throttle.h"

#define NODES 6
#define RATE 1000
#define PERIOD 10

#define SITE(keys)                                                                                                            \
	"- {resource: power, mode: MODE_3, minimum: 40%, enforce: true, " keys                                                \
	",\n"                                                                                                                 \
	"   rates: [{nodes: \"n[0-5]\", idle: 100, per_node: 50, per_cpu: 10, per_gres: {gpu: 200, \"gpu:1g.10gb\": 30}}],\n" \
	"   layers: [{layer_name: hall, nodes: \"n[0-5]\", count: 4600}]}\n"                                                  \
	"- {resource: feed, mode: MODE_3, follows: power, layers: [{layer_name: A, nodes: \"n[0,2,4]\", count: 2500}]}\n"

enum {
	HALL,
	FEED
};

typedef struct {
	model_t *model;
	sched_t *sched;
	meter_t *meter;
	throttle_t *throttle;
	time_t now;
	int at[NODES]; /* the share of each node's devices, or 0 */
	int told[NODES]; /* an order on its way, or 0 */
	bool hangs[NODES];
} throttle_rig_t;

static throttle_rig_t rig;

static void open_rig(const char *text)
{
	rig = (throttle_rig_t) { load_good((texts_t) { .resources = text }),
				 .now = 1000 };
	rig.sched = sched_create(rig.model, &(sched_config_t) { 0 });
	rig.meter = meter_create(rig.sched->ledger, PERIOD, false, rig.now);
	rig.throttle = throttle_create(rig.sched->ledger, rig.meter);
}

static void close_rig(void)
{
	throttle_destroy(rig.throttle);
	meter_destroy(rig.meter);
	sched_destroy(rig.sched);
	model_destroy(rig.model);
}

static int price_for(const char *asked, allotment_t allotment)
{
	request_t request;

	ck_assert(request_read(rig.model, asked, &request));
	request_complete(rig.model, NULL, &request);
	ck_assert_int_eq(request.at[1].ceiling, request.at[0].ceiling);
	return price_of(rig.model, request.at,
			price_rate(rig.model, request.at, 0), &allotment);
}

START_TEST(only_what_a_device_can_shed_is_planned_away)
{
	device_reach_t reaches[NODES] = { { 0, 50 * EXACT_ONE } };

	open_rig(SITE("throttle: {plan_at: 60%}"));
	ck_assert_int_eq(
		price_for("power", (allotment_t) { 15, false, true, { 4 } }),
		50 + 90 + 480);
	ck_assert_int_eq(
		price_for("power", (allotment_t) { 15, false, false, { 4 } }),
		50 + 150 + 480);
	ck_assert_int_eq(
		price_for("power", (allotment_t) { 1, false, false, { 0, 2 } }),
		50 + 10 + 60);
	ck_assert_int_eq(price_for("power:80%",
				   (allotment_t) { 15, false, true, { 4 } }),
			 40 + 90 + 480);
	ck_assert_int_eq(price_for("power:50%",
				   (allotment_t) { 15, false, true, { 4 } }),
			 500);
	ck_assert_int_eq(price_for("power:1200",
				   (allotment_t) { 15, false, true, { 4 } }),
			 1200 - 380);
	reach_apply(rig.model, reaches);
	ck_assert_int_eq(
		price_for("power", (allotment_t) { 15, false, true, { 4 } }),
		50 + 150 + 600);
	close_rig();
}
END_TEST

static const char *const faults[][2] = {
	{ SITE("throttle: {plan_at: 30%}"),
	  "no job goes below the minimum of 40%" },
	{ SITE("throttle: {plan_at: 60}"), "with the sign" },
	{ SITE("throttle: {plan: 60%}"), "plan_at" },
	{ SITE("throttle: 60%"), "throttle" },
	{ "- {resource: power, mode: MODE_3, throttle: true, layers: []}",
	  "enforce: true" },
};

START_TEST(a_bad_throttle_is_refused_with_its_cause)
{
	char *report;

	ck_assert_ptr_null(
		load_texts((texts_t) { .resources = faults[_i][0] }, &report));
	ck_assert_has(report, faults[_i][1]);
	xfree(report);
}
END_TEST

START_TEST(the_notes_are_read_back)
{
	static const int least[] = { 400, 300 }, swing[] = { 0, 450 },
			 most[] = { 400, 750 };
	char *record = xstrdup(
		     "strata/1 charged power:600 total=1 layers=hall:1"),
	     *comment;
	share_range_t range = { 40, 60, 90, true, least, swing, most };
	throttle_note_t note = { 45, 50, 5000, 70, 2 };
	ints_t nodes;

	open_rig(SITE("throttle: true"));
	nodes = nodes_named(rig.model, "n3,n1");
	record_add_range(rig.model, &record, &range, &nodes);
	record_add_throttle(&record, &note);
	range = record_read_range(rig.model->arena, rig.model, record, &nodes);
	ck_assert(range.minimum == 40 && range.planned == 60 &&
		  range.asked == 90 && range.is_exempt);
	ck_assert_mem_eq(range.least, least, sizeof(least));
	ck_assert_mem_eq(range.swing, swing, sizeof(swing));
	ck_assert_mem_eq(range.most, most, sizeof(most));
	note = record_read_throttle(record);
	ck_assert(note.share == 45 && note.given == 2 &&
		  throttle_note_credit(&note, 5100) == 120);
	comment = xstrdup_printf("strata/1 charged nothing | %s", record);
	ck_assert_int_eq(record_read_throttle(comment).share, 0);
	xfree(comment);
	xfree(record);
	close_rig();
}
END_TEST

/*
 * Job N + 1 has node N, and costs 10 for each point. NULL if its plan does not
 * fit.
 */
static throttled_job_t *start_on(int node)
{
	static const int least = 400, swing = 600, most = RATE, planned = 600;
	sched_job_t job = { node + 1, .duration = 99999,
			    .request = {
				    1, .at = { { 0, planned, true, NONE } } } };
	ints_t nodes = { &node, 1 };
	throttled_job_t *tracked;

	request_add_followers(rig.model, &job.request);
	if (!sched_may_start(rig.sched, &job, &nodes, rig.now, NULL))
		return NULL;
	sched_charge(rig.sched, &job, &nodes, rig.now);
	if (rig.meter)
		meter_track(rig.meter,
			    &(meter_entry_t) { job.id, &nodes, &planned, &least,
					       rig.now },
			    rig.now);
	tracked = throttle_track(
		rig.throttle,
		&(throttle_entry_t) {
			job.id,
			job.id,
			&nodes,
			{ 40, 60, 100, false, &least, &swing, &most },
			.note = { 60, 100, rig.now },
			.held = 60 },
		rig.now);
	if (throttle_must_delay(rig.throttle, tracked, rig.now))
		throttle_set_stage(rig.throttle, tracked, STAGE_DELAYED,
				   rig.now);
	else
		rig.at[node] = 60;
	return tracked;
}

static void end_on(int node)
{
	throttle_forget(rig.throttle, node + 1);
	sched_release(rig.sched, node + 1);
	rig.at[node] = rig.told[node] = 0;
}

static void set_limit(int64_t watts, time_t start)
{
	while (ledger_count(rig.sched->ledger, CLAIM_RESERVED))
		ledger_remove(
			rig.sched->ledger, CLAIM_RESERVED,
			ledger_at(rig.sched->ledger, CLAIM_RESERVED, 0)->owner);
	limits_claim(rig.sched->ledger,
		     &(limit_t) { HALL, 600 + watts, .start = start,
				  .end = LIMIT_ENDLESS },
		     1);
	rig.throttle->due = 0;
}

/*
 * An order takes a second to arrive. A node that hangs gets it when it wakes.
 */
static void exchange(throttled_job_t *job, int node)
{
	contact_t contact = rig.hangs[node] ? CONTACT_SILENT : CONTACT_ANSWERS;

	if (!rig.told[node] ||
	    (job->nodes->contact == contact && rig.at[node] == rig.told[node] &&
	     job->nodes->held == rig.told[node]))
		return;
	if (!rig.hangs[node])
		rig.at[node] = rig.told[node];
	throttle_hear(job, node, rig.told[node], rig.hangs[node] ? NONE : 0);
	throttle_recount(rig.throttle, job, rig.now);
}

static void pass_second(void)
{
	rig.now++;
	if (rig.now >= rig.throttle->due)
		throttle_step(rig.throttle, rig.now);
	for (int node = 0; node < NODES; node++) {
		throttled_job_t *job = throttle_find(rig.throttle, node + 1);

		if (!job || job->stage == STAGE_DELAYED)
			continue;
		rig.at[node] = rig.at[node] ? rig.at[node] : job->note.share;
		exchange(job, node);
		rig.told[node] = job->note.share;
	}
}

static void pass(int seconds)
{
	for (int i = 0; i < seconds; i++)
		pass_second();
}

static int drawn_in(int layer)
{
	int watts = 0;

	for (int node = 0; node < NODES; node += 1 + layer)
		watts += rig.at[node] * RATE / 100;
	return watts;
}

START_TEST(shares_rise_slowly_and_fall_before_a_limit)
{
	throttled_job_t *job;

	open_rig(SITE("throttle: {plan_at: 60%}"));
	job = start_on(1);
	pass(9);
	ck_assert_int_eq(rig.at[1], 70);
	pass(10);
	ck_assert_int_eq(rig.at[1], 80);
	pass(20);
	ck_assert_int_eq(rig.at[1], 100);
	ck_assert_int_eq(throttle_note_credit(&job->note, rig.now + 999), 7);
	set_limit(500, rig.now + 100);
	pass(100 - THROTTLE_LEAD_SECONDS - 1);
	ck_assert_int_eq(rig.at[1], 100);
	pass(3);
	ck_assert_int_eq(rig.at[1], 50);
	set_limit(510, 0);
	pass(30);
	ck_assert_int_eq(rig.at[1], 50);
	set_limit(490, 0);
	pass(3);
	ck_assert_int_eq(rig.at[1], 49);
	close_rig();
}
END_TEST

static void do_something(uint64_t *seed, int *room)
{
	int node = random_below(seed, NODES), what = random_below(seed, 10);

	if (what < 5 && !throttle_find(rig.throttle, node + 1))
		start_on(node);
	else if (what < 2)
		end_on(node);
	else if (what < 7)
		rig.hangs[node] = !random_below(seed, 3);
	else if (what == 7)
		set_limit(*room = 2400 + random_below(seed, 1600), 0);
}

/*
 * No device's watts are ever promised twice, and in the end all the room is
 * used.
 */
START_TEST(no_start_or_rise_takes_watts_that_were_not_given_back)
{
	long delays = 0, histories = setting("STRATA_INSTANCES", 100000) / 100;

	for (long nth = 0; nth < histories; nth++) {
		uint64_t seed = nth + 1;
		int room = 4000;

		open_rig(SITE("throttle: {plan_at: 60%}"));
		for (int second = 0; second < 300; second++) {
			int before;

			if (!random_below(&seed, 4))
				do_something(&seed, &room);
			delays += rig.throttle->delayed;
			before = (int) rig.throttle->granted[HALL];
			pass_second();
			if (drawn_in(HALL) > rig.throttle->granted[HALL] ||
			    drawn_in(FEED) > 2200 ||
			    rig.throttle->granted[HALL] > MAX(before, room))
				ck_abort_msg(
					"history %ld passes a cap at second %d",
					nth, second);
		}
		memset(rig.hangs, 0, sizeof(rig.hangs));
		pass(90);
		for (int node = 0; node < NODES; node++) {
			if (drawn_in(HALL) > room || rig.throttle->delayed ||
			    (node % 2 && rig.at[node] && rig.at[node] < 100 &&
			     drawn_in(HALL) + 2 * 10 * NODES < room))
				ck_abort_msg(
					"history %ld ends with n%d at %d%%",
					nth, node, rig.at[node]);
		}
		close_rig();
	}
	ck_assert_int_gt(delays, histories);
}
END_TEST

static bool read_meters(const int *watts)
{
	int64_t excess[2];

	for (int node = 0; node < NODES; node++)
		meter_read(
			rig.meter, node,
			&(reading_t) { 100 + watts[node], rig.now, 9999, RATE },
			rig.now);
	for (metered_job_t *job; (job = meter_next_changed(rig.meter));)
		throttle_recount(rig.throttle,
				 throttle_find(rig.throttle, job->id), rig.now);
	meter_end_round(rig.meter);
	return overdraw_find(rig.meter,
			     &(limit_t) { HALL, 600 + 1400, SHED_DUE, 0,
					  rig.now > 1200 ? LIMIT_ENDLESS : 0 },
			     1, rig.now, excess);
}

/* The sensors average over 40 s, and n1 draws so much beyond its share. */
static const int overdraws[][3] = { { 0, 70, false },
				    { 200, 60, false },
				    { 700, 40, true } };

START_TEST(a_lagging_meter_slows_nobody_twice_and_shedding_is_last)
{
	int past[4][NODES] = { 0 };
	bool sheds = false;

	open_rig(SITE("throttle: {plan_at: 60%}, meter: {shed: true}"));
	start_on(1);
	start_on(3);
	for (int round = 0; round < 50; round++) {
		int mean[NODES] = { 0 };

		if (round == 20)
			set_limit(1400, 0);
		pass(PERIOD);
		for (int node = 0; node < NODES; node++) {
			past[round % 4][node] = rig.at[node] * 10 +
						(node == 1) * overdraws[_i][0];
			for (int i = 0; i < 4; i++)
				mean[node] += past[i][node];
			mean[node] /= 4;
		}
		sheds |= read_meters(mean);
		ck_assert_int_ge(rig.at[3], round > 5 ? overdraws[_i][1] : 0);
	}
	ck_assert_int_eq(rig.at[3], overdraws[_i][1]);
	ck_assert_int_eq(sheds, overdraws[_i][2]);
	ck_assert_int_eq(ledger_used(rig.sched->ledger)[HALL],
			 1200 + overdraws[_i][0]);
	ck_assert_int_eq(meter_sum(meter_find(rig.meter, 2)).overdraw,
			 _i ? RATE + overdraws[_i][0] : 0);
	close_rig();
}
END_TEST

START_TEST(trust_is_earned_at_the_full_share_and_frees_watts_for_others)
{
	open_rig(SITE("throttle: {plan_at: 60%}, meter: {trust_after: 1}"));
	start_on(1);
	start_on(3);
	for (int round = 0; round < 80; round++) {
		if (round % 20 == 0)
			set_limit(round == 20 || round == 40 ? 2000 : 1600, 0);
		pass(PERIOD);
		read_meters((int[NODES]) { 0, 500, 0, rig.at[3] * 10 });
		if (round == 19)
			ck_assert(rig.at[3] == 80 &&
				  ledger_used(rig.sched->ledger)[HALL] == 1200);
	}
	ck_assert(rig.at[1] == 100 && rig.at[3] == 100);
	ck_assert_int_eq(ledger_used(rig.sched->ledger)[HALL], 550 + 600);
	close_rig();
}
END_TEST

void add_throttle_tests(Suite *suite)
{
	TCase *tests = add_case(suite, "throttle");

	tcase_add_test(tests, only_what_a_device_can_shed_is_planned_away);
	tcase_add_loop_test(tests, a_bad_throttle_is_refused_with_its_cause, 0,
			    COUNT_OF(faults));
	tcase_add_test(tests, the_notes_are_read_back);
	tcase_add_test(tests, shares_rise_slowly_and_fall_before_a_limit);
	tcase_add_test(tests,
		       no_start_or_rise_takes_watts_that_were_not_given_back);
	tcase_add_loop_test(
		tests, a_lagging_meter_slows_nobody_twice_and_shedding_is_last,
		0, COUNT_OF(overdraws));
	tcase_add_test(
		tests,
		trust_is_earned_at_the_full_share_and_frees_watts_for_others);
}
