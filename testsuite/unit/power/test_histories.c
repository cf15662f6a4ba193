/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Random histories of a hall: the meter, shedding and the nodes' limits, judged
 * by the truth. */
#include "hall.h"

#include "power/power.h"
#include "sched/sched.h"
#include "slurmd/devices/devices.h"

#define STORM_POLLS 40

/* With no event, this is long enough for the slowest sensor to show an excess
 * twice. */
#define CALM_POLLS 45

#define FOR_EVER 100000
#define RECORD "strata/1 charged power:1 total=1 layers=hall:1"

#define REQUIRE(condition)                                                     \
	do {                                                                   \
		if (!(condition))                                              \
			ck_abort_msg("history %ld, poll %d: %s", run->number,  \
				     run->hall.polls, #condition);             \
	} while (0)

typedef struct {
	long by_meter;
	long by_limit;
} history_counts_t;

typedef struct {
	long number;
	uint64_t seed;
	const model_t *model;
	sched_t *sched;
	meter_t *meter;
	device_limits_t holds[HALL_NODES];
	int site_limits[HALL_NODES];
	limit_t limit;
	hall_t hall;
	bool has_spiked; /* only once, so that no two readings in a row have a
			    spike */
	uint32_t last_id;
	time_t now;
	history_counts_t *counts;
} history_run_t;

static int below(history_run_t *run, int limit)
{
	return random_below(&run->seed, limit);
}

static bool save_nothing(const device_limits_t *holds)
{
	return holds;
}

static void log_nothing(bool is_error, const char *text)
{
	if (is_error)
		ck_abort_msg("%s", text);
}

static void check_limits(history_run_t *run)
{
	for (int i = 0; i < HALL_NODES * PACKAGES; i++)
		REQUIRE(hall_limits[i] ==
			hall_right_limit(&run->hall, i / PACKAGES, i % PACKAGES,
					 run->site_limits[i / PACKAGES]));
}

/* The comment is that of an earlier controller, or NULL. */
static void track(history_run_t *run, const hall_job_t *job,
		  const char *comment)
{
	int ids[HALL_NODES], prices[HALL_NODES], leasts[HALL_NODES] = { 0 };
	sched_job_t described = { job->id, .duration = FOR_EVER };
	arena_t *arena = arena_create();
	ints_t nodes = { ids };
	meter_note_t note;

	for (int i = 0; i < HALL_NODES; i++) {
		prices[i] = job->price;
		if (job_is_on(job, i))
			ids[nodes.count++] = i;
	}
	described.request =
		(request_t) { 1, .at = { { 0, job->price, true, NONE } } };
	request_add_metered(arena, run->model, &described.request, nodes.count);
	sched_charge(run->sched, &described, &nodes, run->now);
	meter_track(run->meter,
		    &(meter_entry_t) { job->id, &nodes, prices, leasts,
				       comment ? 0 : run->now,
				       record_read_meter(arena, run->model,
							 comment, &nodes, &note)
					       ? &note
					       : NULL,
				       true },
		    run->now);
	meter_set_activity(run->meter, job->id, job->activity, run->now);
	arena_destroy(arena);
}

static void hold(history_run_t *run, const hall_job_t *job, int node)
{
	held_job_t held = { job->id, xcalloc(PACKAGES, sizeof(device_use_t)) };

	for (int i = 0; i < PACKAGES; i++) {
		if (job->packages >> i & 1)
			held.uses[held.count++] = (device_use_t) {
				{ &hall_driver, node * PACKAGES + i },
				.cut = (int64_t) job->cut * WATT
			};
	}
	REQUIRE(device_limits_add(&run->holds[node], held));
}

static void set_draw(history_run_t *run, hall_job_t *job)
{
	int rate = PACKAGE_RATE * __builtin_popcount(job->packages);

	job->draw = 1 + below(run, below(run, 3) ? rate : 2 * rate);
	job->most_drawn = MAX(job->most_drawn, job->draw);
}

static void start_job(history_run_t *run, hall_job_t *slot)
{
	hall_job_t job = { ++run->last_id,
			   .nodes = 1U << below(run, HALL_NODES),
			   .packages = 1 + below(run, 3) };

	job.nodes |= below(run, 3) ? 0 : 1U << below(run, HALL_NODES);
	job.cut = 50 * below(run, 4);
	job.priority = below(run, 3);
	job.price = below(run, 8) ? (PACKAGE_RATE - job.cut) *
					    __builtin_popcount(job.packages)
				  : 0;
	for (int i = 0; i < HALL_NODES; i++) {
		if (job_is_on(&job, i) &&
		    ((hall_packages_taken(&run->hall, i) & job.packages) ||
		     run->hall.nodes[i].reading.is_completing))
			return;
	}
	set_draw(run, &job);
	*slot = job;
	track(run, slot, NULL);
	for (int i = 0; i < HALL_NODES; i++) {
		if (job_is_on(slot, i))
			hold(run, slot, i);
	}
}

static void set_activity(history_run_t *run, hall_job_t *job,
			 activity_t activity)
{
	job->activity = activity;
	meter_set_activity(run->meter, job->id, activity, run->now);
	for (int i = 0; i < HALL_NODES; i++) {
		if (!job_is_on(job, i))
			continue;
		device_limits_find(&run->holds[i], job->id)->is_suspended =
			activity == ACTIVITY_SUSPENDED;
		device_limits_check(&run->holds[i]);
	}
}

/* Now and then its epilog hangs, or it cannot be killed. */
static void stop_job(history_run_t *run, hall_job_t *job)
{
	job->polls_to_go = below(run, 4)   ? below(run, 2)
			   : below(run, 3) ? below(run, 20)
					   : FOR_EVER;
	job->draws_on = job->activity == ACTIVITY_RUNNING && !below(run, 3);
	set_activity(run, job, ACTIVITY_LEAVING);
}

static void release_job(history_run_t *run, hall_job_t *job)
{
	meter_forget(run->meter, job->id, run->now);
	sched_release(run->sched, job->id);
	for (int i = 0; i < HALL_NODES; i++)
		REQUIRE(device_limits_remove(&run->holds[i], job->id));
	job->id = 0;
}

static void open_controller(history_run_t *run, bool has_history)
{
	run->sched = sched_create(run->model, &(sched_config_t) { 0 });
	run->meter = meter_create(run->sched->ledger, POLL_SECONDS, has_history,
				  run->now);
}

static void close_controller(history_run_t *run)
{
	meter_destroy(run->meter);
	sched_destroy(run->sched);
}

static void reconfigure(history_run_t *run)
{
	char *comments[HALL_JOBS] = { 0 };
	int64_t claims[HALL_JOBS] = { 0 };

	FOR_JOBS (&run->hall, job) {
		const metered_job_t *metered = meter_find(run->meter, job->id);

		comments[job - run->hall.jobs] = xstrdup(RECORD);
		meter_write_note(run->meter, metered,
				 &comments[job - run->hall.jobs]);
		claims[job - run->hall.jobs] = meter_sum(metered).claim;
	}
	close_controller(run);
	open_controller(run, true);
	FOR_JOBS (&run->hall, job) {
		track(run, job, comments[job - run->hall.jobs]);
		REQUIRE(meter_sum(meter_find(run->meter, job->id)).claim ==
			claims[job - run->hall.jobs]);
		xfree(comments[job - run->hall.jobs]);
	}
	/* Slurm does not save its readings. */
	for (int i = 0; i < HALL_NODES; i++)
		run->hall.nodes[i].reading.watts = 0;
}

static int choose(history_run_t *run, arena_t *arena, const int64_t *excess,
		  bool by_meter, shed_victim_t **victims)
{
	shed_job_t jobs[HALL_JOBS];
	int count = 0;

	FOR_JOBS (&run->hall, job) {
		const metered_job_t *metered = meter_find(run->meter, job->id);
		const charge_t *charge =
			&ledger_find(run->sched->ledger, CLAIM_HELD, job->id)
				 ->charge;

		jobs[count] = (shed_job_t) {
			job->id,
			{ arena_copy(arena, charge->at,
				     charge->count * sizeof(debit_t)),
			  charge->count },
			.is_leaving = job->activity == ACTIVITY_LEAVING,
			.overdraws = meter_sum(metered).overdraws,
			.priority = job->priority
		};
		if (by_meter)
			meter_apply(run->meter, metered, BY_PROOF,
				    &jobs[count].relief);
		count++;
	}
	return shed_choose(arena, run->model, jobs, count, excess, run->now,
			   run->now, victims);
}

static hall_job_t *job_with(history_run_t *run, uint32_t id)
{
	FOR_JOBS (&run->hall, job) {
		if (job->id == id)
			return job;
	}
	return NULL;
}

/* With all the others gone, each victim's layer must still be over. Returns
 * their number. */
static int shed(history_run_t *run, const int64_t *excess, bool by_meter)
{
	arena_t *arena = arena_create();
	shed_victim_t *victims;
	int count = choose(run, arena, excess, by_meter, &victims);
	unsigned all = 0;

	for (int i = 0; i < count; i++)
		all |= 1U << (job_with(run, victims[i].id) - run->hall.jobs);
	for (int i = 0; i < count; i++) {
		const hall_job_t *job = job_with(run, victims[i].id);
		int layer = victims[i].layer;

		REQUIRE(job->activity == ACTIVITY_RUNNING ||
			(!by_meter && job->activity == ACTIVITY_SUSPENDED));
		/* Trust keeps a peak that a neighbour may have drawn. */
		if (by_meter || !run->model->meter.trust_after)
			REQUIRE(hall_most_load(
					&run->hall, layer,
					all & ~(1U << (job - run->hall.jobs)),
					!by_meter) >
				(by_meter ? run->hall.counts[layer]
					  : run->limit.count));
	}
	for (int i = 0; i < count; i++)
		stop_job(run, job_with(run, victims[i].id));
	arena_destroy(arena);
	return count;
}

static void set_limit(history_run_t *run)
{
	const ledger_t *ledger = run->sched->ledger;
	int64_t excess[HALL_LAYERS] = { 0 }, staying = 0;
	int layer = below(run, HALL_LAYERS);
	const layer_t *own = &run->model->layers[layer];

	run->limit =
		(limit_t) { layer, own->idle + below(run, (int) own->capacity),
			    SHED_DONE, 0, LIMIT_ENDLESS };
	for (int i = 0; i < HALL_LAYERS; i++)
		run->hall.counts[i] = i == layer ? run->limit.count
						 : run->model->layers[i].count;
	excess[layer] = shed_excess_for_limit(
		run->model, &run->limit,
		(layer_load_t) {
			ledger_used(ledger)[layer], ledger_stray(ledger, layer),
			run->meter->tallies[TALLY_PROVEN_STRAY][layer] });
	run->counts->by_limit += shed(run, excess, false);
	FOR_JOBS (&run->hall, job) {
		const charge_t *charge =
			&ledger_find(ledger, CLAIM_HELD, job->id)->charge;

		for (int i = 0;
		     job->activity != ACTIVITY_LEAVING && i < charge->count;
		     i++)
			staying += charge->at[i].layer == layer
					   ? charge->at[i].amount
					   : 0;
	}
	REQUIRE(own->idle + staying <= run->limit.count);
}

static void fail_node(history_run_t *run, int id)
{
	FOR_JOBS (&run->hall, job) {
		if (job_is_on(job, id))
			release_job(run, job);
	}
	run->hall.nodes[id].reading.watts = 0;
	run->hall.nodes[id].silent_polls = 1 + below(run, 10);
}

static void disturb_job(history_run_t *run, hall_job_t *job)
{
	int event = below(run, 6);

	if (!job->id)
		start_job(run, job);
	else if (job->activity == ACTIVITY_LEAVING)
		return;
	else if (event < 2)
		stop_job(run, job);
	else if (event < 4)
		set_draw(run, job);
	else if (event == 4)
		set_activity(run, job,
			     job->activity == ACTIVITY_RUNNING
				     ? ACTIVITY_SUSPENDED
				     : ACTIVITY_RUNNING);
}

static void disturb_node(history_run_t *run, int id)
{
	hall_node_t *node = &run->hall.nodes[id];

	switch (below(run, 8)) {
	case 0:
		node->rogue = below(run, 2)   ? 0
			      : below(run, 4) ? below(run, 500)
					      : 65535;
		node->most_rogue = MAX(node->most_rogue, node->rogue);
		break;
	case 1:
		node->silent_polls = 1 + below(run, 25);
		break;
	case 2:
		if (!run->has_spiked)
			node->most_spike = node->spike = 1 + below(run, 900);
		run->has_spiked = true;
		break;
	case 3:
		fail_node(run, id);
		break;
	case 4:
		/* The site's script runs, and the node's next check follows. */
		hall_limits[id * PACKAGES + below(run, PACKAGES)] =
			run->site_limits[id];
		device_limits_check(&run->holds[id]);
		break;
	case 5:
		set_limit(run);
		break;
	case 6:
		reconfigure(run);
		break;
	default:
		break;
	}
}

/* Returns whether any job was shed. */
static bool poll(history_run_t *run)
{
	int64_t excess[HALL_LAYERS];
	int victims = 0;

	run->now += POLL_SECONDS;
	FOR_JOBS (&run->hall, job) {
		if (job->activity == ACTIVITY_LEAVING && !job->polls_to_go--)
			release_job(run, job);
	}
	hall_poll(&run->hall, run->now);
	for (int i = 0; i < HALL_NODES; i++)
		meter_read(run->meter, i, &run->hall.nodes[i].reading,
			   run->now);
	while (meter_next_changed(run->meter))
		continue;
	meter_end_round(run->meter);
	if (overdraw_find(run->meter, &run->limit, 1, run->now, excess))
		victims = shed(run, excess, true);
	run->counts->by_meter += victims;
	check_limits(run);
	return victims;
}

static void open_hall(history_run_t *run)
{
	run->hall.has_rates = below(run, 4);
	for (int i = 0; i < HALL_LAYERS; i++)
		run->hall.counts[i] = run->model->layers[i].count;
	for (int i = 0; i < HALL_NODES; i++) {
		run->hall.nodes[i].sensor = below(run, SENSOR_KINDS);
		run->holds[i] = (device_limits_t) { save_nothing, log_nothing };
		run->site_limits[i] = PACKAGE_RATE - 30 * below(run, 2);
		for (int j = 0; j < PACKAGES; j++)
			hall_limits[i * PACKAGES + j] = run->site_limits[i];
	}
	open_controller(run, false);
}

static void close_hall(history_run_t *run)
{
	FOR_JOBS (&run->hall, job)
		release_job(run, job);
	check_limits(run);
	for (int i = 0; i < HALL_NODES; i++) {
		REQUIRE(!run->holds[i].device_count);
		xfree(run->holds[i].jobs);
		xfree(run->holds[i].devices);
	}
	close_controller(run);
}

static void run_history(history_run_t *run)
{
	open_hall(run);
	for (int i = 0; i < STORM_POLLS; i++) {
		if (below(run, 2))
			disturb_job(run,
				    &run->hall.jobs[below(run, HALL_JOBS)]);
		if (!below(run, 4))
			disturb_node(run, below(run, HALL_NODES));
		check_limits(run);
		poll(run);
	}
	for (int i = 0; i < HALL_NODES; i++)
		run->hall.nodes[i].silent_polls = 0;
	/* A job that is shed, or that leaves late, begins the calm anew. */
	for (int calm = 0; calm < CALM_POLLS; calm++) {
		if (poll(run))
			calm = 0;
		FOR_JOBS (&run->hall, job)
			calm *= job->activity != ACTIVITY_LEAVING ||
				job->polls_to_go > STORM_POLLS;
	}
	for (int layer = 0; layer < HALL_LAYERS; layer++)
		REQUIRE(!hall_has_curable_excess(&run->hall, layer));
	REQUIRE(!ledger_check(run->sched->ledger));
	close_hall(run);
}

static model_t *load_hall(const char *trust)
{
	char *text = xstrdup_printf(
		"- {resource: power, mode: MODE_3, minimum: 1, meter: {shed: true%s}, rates: [{nodes: \"n[0-3]\", idle: %d}],\n"
		"   layers: [{layer_name: \"r[0-1]\", nodes: \"n[0-3]\", count: 900}, {layer_name: hall, nodes: \"n[0-3]\", count: 1500}]}\n",
		trust, NODE_IDLE);
	model_t *model = load_good((texts_t) { .resources = text });

	xfree(text);
	return model;
}

START_TEST(no_needless_victim_no_standing_excess_and_no_wrong_limit)
{
	model_t *models[] = { load_hall(""), load_hall(", trust_after: 1") };
	long histories = setting("STRATA_INSTANCES", 100000),
	     seed = setting("STRATA_SEED", 1);
	history_counts_t counts = { 0 };

	for (long i = 0; i < histories; i++)
		run_history(&(history_run_t) {
			i, (uint64_t) seed << 32 | i, models[i % 4 == 0],
			.limit.layer = NONE, .now = 100000,
			.counts = &counts });
	printf("histories: %ld, with %ld victims of the meter and %ld of limits\n",
	       histories, counts.by_meter, counts.by_limit);
	ck_assert(counts.by_meter > histories / 4 &&
		  counts.by_limit > histories / 4);
	model_destroy(models[0]);
	model_destroy(models[1]);
}
END_TEST

void add_hall_tests(Suite *suite)
{
	tcase_add_test(
		add_case(suite, "histories"),
		no_needless_victim_no_standing_excess_and_no_wrong_limit);
}
