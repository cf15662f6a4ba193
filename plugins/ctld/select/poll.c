/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/select/select.h"
#include "compat/threads.h"
#include "cons_tres/nodes/nodes.h"
#include "ctld/power/power.h"
#include "ctld/sync/sync.h"

#include <pthread.h>
#include <sys/prctl.h>

#define PAUSE_NANOSECONDS 100000
#define MOST_INQUIRIES 8 /* between two moves of the shares */
#define MOST_EXCHANGES 4 /* of those, between two looks for news */

/* time() lags the clock of the waits, and must have reached the new second. */
#define LAG_NANOSECONDS 20000000

typedef struct {
	const char *name;
	void (*chores)(void);
	pthread_t id;
} poll_thread_t;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t wake = PTHREAD_COND_INITIALIZER;
static bool running;

static const slurmctld_lock_t for_jobs = { .conf = READ_LOCK,
					   .job = WRITE_LOCK,
					   .node = READ_LOCK,
					   .part = READ_LOCK };
static const slurmctld_lock_t for_reading = { .job = READ_LOCK,
					      .node = READ_LOCK };
static const slurmctld_lock_t for_nodes = { .node = READ_LOCK };

static bool ask(bool (*question)(void))
{
	bool answer;

	site_lock();
	answer = question();
	site_unlock();
	return answer;
}

static void leave(slurmctld_lock_t locks)
{
	site_unlock();
	unlock_slurmctld(locks);
}

/* Returns whether it has the locks: only while the controller is up. */
static bool enter(slurmctld_lock_t locks)
{
	if (!compat_controller_is_up())
		return false;
	lock_slurmctld(locks);
	site_lock();
	if (compat_controller_is_up())
		return true;
	leave(locks);
	return false;
}

/* Slurm's locks are taken only when there is something to do. */
static void do_chore(bool (*is_due)(void), slurmctld_lock_t locks,
		     void (*chore)(void))
{
	if (!ask(is_due) || !enter(locks))
		return;
	chore();
	leave(locks);
}

/* Returns whether it finished. Others get the locks between the slices. */
static bool do_in_slices(slurmctld_lock_t locks, bool (*slice)(void))
{
	for (bool has_more = true; has_more;) {
		if (!enter(locks))
			return false;
		has_more = slice();
		leave(locks);
		if (has_more)
			nanosleep(&(struct timespec) { 0, PAUSE_NANOSECONDS },
				  NULL);
	}
	return true;
}

static void show_loads(void)
{
	if (job_sync_sched())
		loads_show(job_sync_sched());
}

static bool update_claims(void)
{
	if (metering_update())
		return true;
	metering_end_round();
	show_loads();
	return false;
}

static void follow_sleep(void)
{
	bool has_changed;

	if (!ask(sleep_is_followed) || !enter(for_nodes))
		return;
	has_changed = sleep_review();
	leave(for_nodes);
	if (has_changed)
		do_chore(sleep_is_followed, for_jobs, show_loads);
}

static void follow_meter(void)
{
	if (ask(metering_is_due) && do_in_slices(for_nodes, metering_read) &&
	    do_in_slices(for_jobs, update_claims))
		do_chore(shedding_weigh_draw, SHEDDING_LOCKS,
			 shedding_for_draw);
}

static void move_shares(void)
{
	do_chore(shares_are_due, for_jobs, shares_set);
	if (ask(shares_have_news))
		do_in_slices(SHEDDING_LOCKS, shares_follow_up);
}

static bool bound_is_due(void)
{
	return job_sync_sched() &&
	       sched_bound_is_due(job_sync_sched(), time(NULL));
}

/* Backfill rests until some job changes. */
static void wake_schedulers(void)
{
	if (job_sync_sched())
		sched_take_bound(job_sync_sched());
	last_job_update = time(NULL);
	queue_job_scheduler();
}

static void do_chores(void)
{
	do_chore(job_sync_is_due, for_jobs, job_sync_briefly);
	follow_sleep();
	move_shares();
	do_chore(deferred_launch_is_due, SHEDDING_LOCKS,
		 deferred_launch_resend);
	do_chore(shedding_is_due, SHEDDING_LOCKS, shedding_carry_on);
	follow_meter();
	do_chore(shedding_weigh_readings, SHEDDING_LOCKS,
		 shedding_for_readings);
	do_chore(bound_is_due, for_jobs, wake_schedulers);
	do_chore(time_min_is_due, for_jobs, time_min_check);
	do_chore(time_limit_is_due, for_jobs, time_limit_review);
	do_chore(check_is_on, (slurmctld_lock_t) { 0 }, check_report);
	do_chore(hardware_is_kept, for_nodes, hardware_review);
}

/*
 * Returns whether any node was asked. The model may be replaced while no lock
 * is held, and the answers are then of no use.
 */
static bool inquire(bool (*list)(inquiry_t *), void (*put)(inquiry_t *),
		    slurmctld_lock_t locks, void (*take)(const inquiry_t *))
{
	inquiry_t inquiry = inquiry_create();
	bool has_nodes = false;
	int loads = 0;

	if (ask(confirm_is_on) && enter(for_reading)) {
		has_nodes = confirm_is_on() && list(&inquiry);
		loads = site.loads;
		leave(for_reading);
	}
	if (has_nodes)
		put(&inquiry);
	if (has_nodes && enter(locks)) {
		if (loads == site.loads)
			take(&inquiry);
		leave(locks);
	}
	inquiry_destroy(&inquiry);
	return has_nodes;
}

static bool ask_due_nodes(void)
{
	int count = 0;

	while (count < MOST_INQUIRIES &&
	       inquire(confirm_list_due, inquiry_put, for_jobs,
		       confirm_take_answers))
		count++;
	return count;
}

/*
 * A node that hangs holds these up for seconds, hence their own thread. It
 * moves the shares too, so that a fall and the launch that waits for it take
 * one turn and not three.
 */
static void ask_nodes(void)
{
	if (compat_is_replay())
		return;
	for (int i = 0; i < MOST_EXCHANGES; i++) {
		move_shares();
		if (!ask_due_nodes())
			break;
	}
	inquire(confirm_list_watched, inquiry_look_for_news, for_nodes,
		confirm_take_news);
}

/* A file system that hangs holds up nothing else. */
static void follow_readings(void)
{
	bool was_awaited = ask(readings_are_imminent);

	if (!compat_controller_is_up() || !readings_follow() ||
	    !enter(for_jobs))
		return;
	show_loads();
	if (was_awaited)
		wake_schedulers();
	leave(for_jobs);
}

static poll_thread_t threads[] = { { THREAD_POLL, do_chores },
				   { THREAD_READINGS, follow_readings },
				   { THREAD_NODES, ask_nodes } };

static void *run(void *item)
{
	const poll_thread_t *thread = item;

	prctl(PR_SET_NAME, thread->name);
	slurm_mutex_lock(&mutex);
	while (running) {
		struct timespec until = { time(NULL) + 1, LAG_NANOSECONDS };

		if (pthread_cond_timedwait(&wake, &mutex, &until) != ETIMEDOUT)
			continue;
		slurm_mutex_unlock(&mutex);
		thread->chores();
		slurm_mutex_lock(&mutex);
	}
	slurm_mutex_unlock(&mutex);
	return NULL;
}

void poll_start(void)
{
	slurm_mutex_lock(&mutex);
	for (int i = 0; !running && i < COUNT_OF(threads); i++) {
		if ((errno = pthread_create(&threads[i].id, NULL, run,
					    &threads[i])))
			fatal("Strata: cannot start a thread: %m");
	}
	running = true;
	slurm_mutex_unlock(&mutex);
}

void poll_stop(void)
{
	bool was_running;

	slurm_mutex_lock(&mutex);
	was_running = running;
	running = false;
	slurm_cond_broadcast(&wake);
	slurm_mutex_unlock(&mutex);
	for (int i = 0; was_running && i < COUNT_OF(threads); i++)
		pthread_join(threads[i].id, NULL);
}
