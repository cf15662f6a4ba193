/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/poll.h"

#include <pthread.h>

#include "cons_tres/hardware.h"
#include "ctld/check.h"
#include "ctld/job_sync.h"
#include "ctld/time_limit.h"
#include "ctld/time_min.h"
#include "topology/site.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t wake = PTHREAD_COND_INITIALIZER;
static pthread_t thread;
static bool running;

/* Slurm's locks are taken only when there is something to do. */
static void do_chore(bool (*is_due)(void), slurmctld_lock_t locks,
		     void (*chore)(void))
{
	bool due;

	site_lock();
	due = is_due();
	site_unlock();
	if (!due || !compat_controller_is_up())
		return;
	lock_slurmctld(locks);
	site_lock();
	if (compat_controller_is_up())
		chore();
	site_unlock();
	unlock_slurmctld(locks);
}

static void do_chores(void)
{
	slurmctld_lock_t for_jobs = { .conf = READ_LOCK,
				      .job = WRITE_LOCK,
				      .node = READ_LOCK,
				      .part = READ_LOCK };

	do_chore(job_sync_is_due, for_jobs, job_sync);
	do_chore(time_min_is_due, for_jobs, time_min_check);
	do_chore(time_limit_is_due, for_jobs, time_limit_review);
	do_chore(check_is_on, (slurmctld_lock_t) { 0 }, check_report);
	do_chore(hardware_is_kept, (slurmctld_lock_t) { .node = READ_LOCK },
		 hardware_review);
}

static void *run(void *unused)
{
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
