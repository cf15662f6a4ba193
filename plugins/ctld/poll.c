/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/poll.h"

#include <pthread.h>

#include "ctld/job_sync.h"
#include "cons_tres/hardware.h"
#include "ctld/time_min.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t wake = PTHREAD_COND_INITIALIZER;
static pthread_t thread;
static bool running;

static void settle_books(void)
{
	if (books_ledger())
		books_sync();
}

/*
 * After a failed reconfigure, Slurm clears shutdown_time, frees its accounting
 * records and loads them again. Only then does it start saving state.
 */
static bool controller_is_up(void)
{
	return !slurmctld_config.shutdown_time &&
	       slurmctld_config.thread_id_save;
}

/* Slurm's locks are taken only when there is something to do. */
static void do_chore(bool (*is_due)(void), slurmctld_lock_t locks,
		     void (*chore)(void))
{
	bool due;

	site_lock();
	due = is_due();
	site_unlock();
	if (!due || !controller_is_up())
		return;
	lock_slurmctld(locks);
	site_lock();
	if (controller_is_up())
		chore();
	site_unlock();
	unlock_slurmctld(locks);
}

static void refresh(void)
{
	slurmctld_lock_t for_jobs = { .conf = READ_LOCK,
				      .job = WRITE_LOCK,
				      .node = READ_LOCK,
				      .part = READ_LOCK };

	do_chore(books_unsettled, for_jobs, settle_books);
	do_chore(stretch_is_unchecked, for_jobs, stretch_check);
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
		refresh();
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
