/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Preloaded into slurmctld. It times Strata's own threads: each spell under
 * Slurm's locks is a line in $STRATA_TIMES. It is linked with a stand-in for
 * the nodes, which it starts in a thread once the controller is up.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

void *stand_in(void *unused);

static _Thread_local int depth;
static _Thread_local long long since;

static long long cpu_nanoseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void start_stand_in(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, stand_in, NULL);
	pthread_setname_np(thread, "stand_in");
}

/*
 * Every list has such a lock too, but only Slurm's main ones are in slurmctld's
 * own data.
 */
static bool is_main(const pthread_rwlock_t *lock)
{
	static const char *start, *end;

	if (!end) {
		start = dlsym(RTLD_DEFAULT, "__bss_start");
		end = dlsym(RTLD_DEFAULT, "_end");
	}
	return (const char *) lock >= start && (const char *) lock < end;
}

static bool is_stratas(void)
{
	static _Thread_local char name[16];

	if (!*name)
		prctl(PR_GET_NAME, name);
	return !strncmp(name, "strata", strlen("strata"));
}

static int take(int (**real)(pthread_rwlock_t *), const char *name,
		pthread_rwlock_t *lock)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	int rc;

	if (!*real)
		*(void **) real = dlsym(RTLD_NEXT, name);
	rc = (*real)(lock);
	if (is_main(lock) && is_stratas() && !depth++) {
		pthread_once(&once, start_stand_in);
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
	if (is_main(lock) && is_stratas() && !--depth) {
		long long now = cpu_nanoseconds();

		if (file || (file = fopen(getenv("STRATA_TIMES"), "a"))) {
			fprintf(file, "locked %lld 0\n", now - since);
			fflush(file);
		}
	}
	return real(lock);
}
