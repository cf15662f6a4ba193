/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "select/refresh.h"

#include <pthread.h>

#include "select/books.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t wake = PTHREAD_COND_INITIALIZER;
static pthread_t thread;
static bool running;

static void refresh(void)
{
	slurmctld_lock_t locks = { .conf = READ_LOCK,
				   .job = WRITE_LOCK,
				   .node = READ_LOCK };
	bool due;

	site_lock();
	due = books_unsettled();
	site_unlock();
	if (!due)
		return;
	lock_slurmctld(locks);
	site_lock();
	if (books_ledger() && !slurmctld_config.shutdown_time)
		books_sync();
	site_unlock();
	unlock_slurmctld(locks);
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

void refresh_start(void)
{
	slurm_mutex_lock(&mutex);
	if (!running && (errno = pthread_create(&thread, NULL, run, NULL)))
		fatal("Strata: cannot start a thread: %m");
	running = true;
	slurm_mutex_unlock(&mutex);
}

void refresh_stop(void)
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
