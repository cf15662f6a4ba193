/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Preloaded into the private slurmctld of a replay, and never into a real one.
 * It gives the controller a stepped clock, lets backfill run one cycle at a
 * time, stands in for the nodes' meters and the site's users, and keeps every
 * socket on loopback.
 */
#include "config.h" /* Slurm's */

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <pthread.h>
#include <pwd.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "simulate/clock.h"
#include "compat/threads.h"
#include "src/common/node_conf.h"

#define BILLION 1000000000LL
#define DAY 86400

/* What a wait for a simulated time takes. Old jobs are purged at this pace. */
#define NAP_NANOSECONDS (BILLION / 20)

/* A shorter sleep of backfill's is a yield in the middle of a cycle. */
#define REST_NANOSECONDS (BILLION / 10)

/* Backfill passes over a queue that has not changed since its last cycle. */
extern time_t last_job_update __attribute__((weak));

#pragma weak node_record_count
#pragma weak node_record_table_ptr

/* Tells Strata that nodes obey at once, since there is no slurmd to say so. */
const bool strata_is_replayed = true;

static replay_clock_t *shared;
static int (*real_timedwait)(pthread_cond_t *, pthread_mutex_t *,
			     const struct timespec *);

__attribute__((constructor)) static void attach(void)
{
	const char *path = getenv(CLOCK_VARIABLE);
	int fd;

	if (shared)
		return;
	fd = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
	shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED,
		      fd, 0);
	if (shared == MAP_FAILED) {
		perror("fatal: cannot map the replay's clock");
		_exit(1);
	}
	close(fd);
	/* Without the version, x86 has one for an older kind of condition. */
	*(void **) &real_timedwait =
		dlvsym(RTLD_NEXT, "pthread_cond_timedwait", "GLIBC_2.3.2");
	if (!real_timedwait)
		*(void **) &real_timedwait =
			dlsym(RTLD_NEXT, "pthread_cond_timedwait");
}

time_t time(time_t *copy)
{
	time_t now;

	attach();
	now = shared->now;
	if (copy)
		*copy = now;
	return now;
}

static int64_t nanoseconds(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * BILLION + now.tv_nsec;
}

static void rest(stepped_thread_t *thread, pthread_mutex_t *mutex)
{
	pthread_mutex_unlock(mutex);
	thread->cpu_nanoseconds = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
	thread->has_changed_jobs =
		&last_job_update && last_job_update == shared->now;
	sem_post(&thread->resting);
	while (sem_wait(&thread->go) && errno == EINTR)
		continue;
	if (&last_job_update && thread == &shared->backfill)
		last_job_update = shared->now;
	pthread_mutex_lock(mutex);
}

/* As a slurmd's reply would. No other thread has anything to do meanwhile. */
static void give_readings(void)
{
	for (int i = 0; i < node_record_count && i < MOST_REPLAY_NODES; i++) {
		node_record_t *node = node_record_table_ptr[i];

		if (!node || !node->energy)
			continue;
		node->energy->current_watts = shared->watts[i];
		node->energy->poll_time = shared->now;
	}
}

int pthread_cond_timedwait(pthread_cond_t *cond, pthread_mutex_t *mutex,
			   const struct timespec *until)
{
	int64_t now = nanoseconds(CLOCK_REALTIME), nap = now + NAP_NANOSECONDS;
	char name[16] = "";

	attach();
	prctl(PR_GET_NAME, name);
	if (!strcmp(name, THREAD_BACKFILL)) {
		if (until->tv_sec * BILLION + until->tv_nsec >
		    now + REST_NANOSECONDS)
			rest(&shared->backfill, mutex);
		return ETIMEDOUT;
	}
	if (shared->steps_poll && !strcmp(name, THREAD_POLL)) {
		rest(&shared->poll, mutex);
		give_readings();
		return ETIMEDOUT;
	}
	if (!strcmp(name, THREAD_DECAY)) {
		rest(&shared->decay, mutex);
		return ETIMEDOUT;
	}
	/* Nobody will read the state, and it would be saved at every step. */
	while (!strcmp(name, THREAD_STATE_SAVE))
		pthread_cond_wait(cond, mutex);
	if (until->tv_sec < now / BILLION - DAY)
		return real_timedwait(
			cond, mutex,
			&(struct timespec) { nap / BILLION, nap % BILLION });
	return real_timedwait(cond, mutex, until);
}

int gethostname(char *name, size_t size)
{
	snprintf(name, size, "%s", REPLAY_HOST);
	return 0;
}

/* SlurmUser is given as a number, which Slurm looks up once it is no name. */
int getpwnam_r(const char *name, struct passwd *user, char *buffer, size_t size,
	       struct passwd **found)
{
	if (strlen(name) >= size)
		return ERANGE;
	*user = (struct passwd) { memcpy(buffer, name, strlen(name) + 1),
				  "",
				  replay_uid(name),
				  getgid(),
				  "",
				  "/",
				  "" };
	*found = name[strspn(name, "0123456789")] ? user : NULL;
	return 0;
}

static bool is_network(const struct sockaddr *address)
{
	return address->sa_family == AF_INET || address->sa_family == AF_INET6;
}

/* Slurm can listen only on every address, or on that of the host's name. */
int bind(int fd, __CONST_SOCKADDR_ARG wanted, socklen_t size)
{
	struct sockaddr_in loopback = { AF_INET,
					0,
					{ htonl(INADDR_LOOPBACK) } };

	if (!is_network(wanted.__sockaddr__))
		return (int) syscall(SYS_bind, fd, wanted.__sockaddr__, size);
	loopback.sin_port = wanted.__sockaddr_in__->sin_port;
	return (int) syscall(SYS_bind, fd, &loopback, sizeof(loopback));
}

/* The host may well have a slurmd of the real cluster. */
int connect(int fd, __CONST_SOCKADDR_ARG peer, socklen_t size)
{
	if (!is_network(peer.__sockaddr__))
		return (int) syscall(SYS_connect, fd, peer.__sockaddr__, size);
	errno = ENETUNREACH;
	return -1;
}
