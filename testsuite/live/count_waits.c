/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Preloaded into slurmctld. Each timed wait of Strata's adds a byte to a file.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

static void count(void)
{
	int fd = open(getenv("STRATA_WAITS"), O_WRONLY | O_CREAT | O_APPEND,
		      0600);

	if (write(fd, ".", 1) != 1)
		abort();
	close(fd);
}

int pthread_cond_timedwait(pthread_cond_t *cond, pthread_mutex_t *mutex,
			   const struct timespec *until)
{
	__typeof__(pthread_cond_timedwait) *real =
		dlvsym(RTLD_NEXT, __func__, "GLIBC_2.3.2");
	char name[16] = "";

	/* Only x86 has more than one version. */
	real = real ? real : dlsym(RTLD_NEXT, __func__);
	prctl(PR_GET_NAME, name);
	if (!strncmp(name, "strata", strlen("strata")))
		count();
	return real(cond, mutex, until);
}
