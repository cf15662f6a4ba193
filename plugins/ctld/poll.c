/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/poll.h"

#include <pthread.h>
#include <sys/prctl.h>

#include "compat/threads.h"
#include "cons_tres/hardware.h"
#include "ctld/check.h"
#include "ctld/job_sync.h"
#include "ctld/metering.h"
#include "ctld/shedding.h"
#include "ctld/time_limit.h"
#include "ctld/time_min.h"
#include "sched/tight.h"
#include "topology/site.h"

#define PAUSE_NANOSECONDS 100000

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t wake = PTHREAD_COND_INITIALIZER;
static pthread_t thread;
static bool running;

static const slurmctld_lock_t for_jobs = { .conf = READ_LOCK,
					   .job = WRITE_LOCK,
					   .node = READ_LOCK,
					   .part = READ_LOCK };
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

/* Returns whether it has the locks, which is only while the controller is up.
 */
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

/* Returns whether it came to its end. Others get the locks between the slices.
 */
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

static bool update_claims(void)
{
	if (metering_update())
		return true;
	metering_end_round();
	return false;
}

static void follow_meter(void)
{
	if (ask(metering_is_due) && do_in_slices(for_nodes, metering_read) &&
	    do_in_slices(for_jobs, update_claims))
		do_chore(shedding_weigh_draw, SHEDDING_LOCKS,
			 shedding_for_draw);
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
	follow_meter();
	do_chore(shedding_is_due_for_limits, SHEDDING_LOCKS,
		 shedding_for_limits);
	do_chore(bound_is_due, for_jobs, wake_schedulers);
	do_chore(time_min_is_due, for_jobs, time_min_check);
	do_chore(time_limit_is_due, for_jobs, time_limit_review);
	do_chore(check_is_on, (slurmctld_lock_t) { 0 }, check_report);
	do_chore(hardware_is_kept, for_nodes, hardware_review);
}

static void *run(void *unused)
{
	prctl(PR_SET_NAME, THREAD_POLL);
	slurm_mutex_lock(&mutex);
	while (running) {
		struct timespec until = { .tv_sec = time(NULL) + 1 };

		if (pthread_cond_timedwait(&wake, &mutex, &until) != ETIMEDOUT)
			continue;
		slurm_mutex_unlock(&mutex);
		do_chores();
		slurm_mutex_lock(&mutex);
	}
	slurm_mutex_unlock(&mutex);
	return unused;
}

void poll_start(void)
{
	slurm_mutex_lock(&mutex);
	if (!running && (errno = pthread_create(&thread, NULL, run, NULL)))
		fatal("Strata: cannot start a thread: %m");
	running = true;
	slurm_mutex_unlock(&mutex);
}

void poll_stop(void)
{
	bool was_running;

	slurm_mutex_lock(&mutex);
	was_running = running;
	running = false;
	slurm_cond_signal(&wake);
	slurm_mutex_unlock(&mutex);
	if (was_running)
		pthread_join(thread, NULL);
}
