/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Backfill is never sent past a time at which the job could start. */
#include "timed_nodes.h"
#include "support.h"

#include "sched/backfill/backfill.h"
#include "sched/sched.h"

#define NODES 70
#define NOW 1000
#define HORIZON 4000

typedef struct {
	model_t *model;
	sched_t *sched;
	timed_node_t nodes[NODES];
	bool reserved[NODES][HORIZON]; /* backfill's table, by second */
	job_status_t last; /* of the job that was asked about last */
	int skips;
} cycle_t;

static job_status_t status_of(void *context, uint32_t id)
{
	(void) id;
	return ((cycle_t *) context)->last;
}

/* One try, on the nodes that the table leaves from start on. */
static will_run_t try_at(cycle_t *cycle, const sched_job_t *job, time_t start,
			 ints_t *chosen)
{
	queue_t queue = { status_of, NULL, cycle, NOW, true, NODES };
	shape_t shape = { job->min_nodes, job->min_nodes, job->min_nodes };
	timed_selector_t selector;
	will_run_t answer;

	for (int i = 0; i < NODES; i++)
		cycle->nodes[i].is_hidden =
			memchr(&cycle->reserved[i][start], true, job->duration);
	timed_selector_init(&selector, cycle->model, NULL, &shape, cycle->nodes,
			    NODES);
	sched_follow_backfill(cycle->sched, &queue, job);
	answer = sched_will_run(cycle->sched, job, &selector.selector, start,
				start, NOW);
	*chosen = ints_duplicate(&selector.chosen);
	timed_selector_clear(&selector);
	return answer;
}

/* Tries every second, and holds each skip against the start that comes of that.
 */
static void plan_job(cycle_t *cycle, const sched_job_t *job, bool reserves)
{
	time_t start = NOW, skip_to = 0;
	will_run_t answer;
	ints_t chosen;

	while (!(answer = try_at(cycle, job, start, &chosen)).start) {
		xfree(chosen.at);
		skip_to = MAX(skip_to, answer.skip_to);
		ck_assert_int_lt(++start + job->duration, HORIZON);
	}
	ck_assert_int_lt(skip_to, start);
	cycle->skips += skip_to == start - 1;
	for (int i = 0; reserves && i < chosen.count; i++)
		memset(&cycle->reserved[chosen.at[i]][start], true,
		       job->duration);
	cycle->last = (job_status_t) { .pending = true,
				       .reserved = reserves,
				       .start = start };
	xfree(chosen.at);
}

START_TEST(a_skip_ends_just_before_the_start)
{
	cycle_t *cycle = xmalloc(sizeof(*cycle));
	uint64_t seed = _i + 1;

	cycle->model = model_create();
	cycle->sched = sched_create(cycle->model,
				    &(sched_config_t) { .bf_window = HORIZON });
	for (int i = 0; i < NODES; i++)
		cycle->nodes[i] = (timed_node_t) {
			NONE, .free_at = NOW + 10 + random_below(&seed, 90)
		};
	for (uint32_t id = 1; id <= 30; id++) {
		sched_job_t job = { id, .duration = 5 + random_below(&seed, 80),
				    .cycle = NOW, .turn = id,
				    .is_plain = true };

		job.min_nodes = job.max_nodes = 1 + random_below(&seed, 50);
		plan_job(cycle, &job, random_below(&seed, 5));
	}
	ck_assert_int_eq(cycle->skips, 30);
	sched_destroy(cycle->sched);
	model_destroy(cycle->model);
	xfree(cycle);
}
END_TEST

void add_skip_tests(Suite *suite)
{
	tcase_add_loop_test(add_case(suite, "skip"),
			    a_skip_ends_just_before_the_start, 0, 8);
}
