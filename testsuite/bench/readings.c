/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Preloaded into slurmctld. It gives every node a new reading in each period,
 * as its slurmd would, and times Strata's own thread: each spell under Slurm's
 * locks is a line in $STRATA_TIMES, with that thread's CPU so far in
 * microseconds.
 */
#include "config.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#include "src/common/node_conf.h"
#include "src/common/read_config.h"
#include "src/slurmctld/locks.h"

#define MOST_PERIODS 1000

static _Thread_local int depth;
static _Thread_local long long since;

static long long cpu_nanoseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void *give_readings(void *unused)
{
	slurmctld_lock_t locks = { .node = WRITE_LOCK };
	node_record_t *node;

	prctl(PR_SET_NAME, "readings");
	for (int period = 0; period < MOST_PERIODS; period++) {
		sleep(slurm_conf.acct_gather_node_freq);
		lock_slurmctld(locks);
		for (int i = 0; (node = next_node(&i)); i++) {
			node->energy->current_watts = 500 + random() % 300;
			node->energy->poll_time = time(NULL);
		}
		unlock_slurmctld(locks);
	}
	return unused;
}

static bool is_stratas(void)
{
	static _Thread_local char name[16];

	if (!*name)
		prctl(PR_GET_NAME, name);
	return !strcmp(name, "strata");
}

static int take(int (**real)(pthread_rwlock_t *), const char *name,
		pthread_rwlock_t *lock)
{
	static pthread_t thread;
	int rc;

	if (!*real)
		*(void **) real = dlsym(RTLD_NEXT, name);
	rc = (*real)(lock);
	if (is_stratas() && !depth++) {
		if (!thread)
			pthread_create(&thread, NULL, give_readings, NULL);
		since = cpu_nanoseconds();
	}
	return rc;
}

int pthread_rwlock_rdlock(pthread_rwlock_t *lock)
{
	static int (*real)(pthread_rwlock_t *);

	return take(&real, __func__, lock);
}

int pthread_rwlock_wrlock(pthread_rwlock_t *lock)
{
	static int (*real)(pthread_rwlock_t *);

	return take(&real, __func__, lock);
}

int pthread_rwlock_unlock(pthread_rwlock_t *lock)
{
	static int (*real)(pthread_rwlock_t *);
	static FILE *file;

	if (!real)
		*(void **) &real = dlsym(RTLD_NEXT, __func__);
	if (is_stratas() && !--depth) {
		long long now = cpu_nanoseconds();

		if (file || (file = fopen(getenv("STRATA_TIMES"), "a"))) {
			fprintf(file, "locked %lld %lld\n", now - since,
				now / 1000);
			fflush(file);
		}
	}
	return real(lock);
}
