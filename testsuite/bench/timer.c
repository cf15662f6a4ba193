/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Preloaded into slurmctld, stock or not, to time its calls into the plugins by
 * the calling thread's CPU. Each call is a line in $STRATA_TIMES.
 */
#include <dlfcn.h>
#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static long long cpu_nanoseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static long long heap_bytes(void)
{
	struct mallinfo2 heap = mallinfo2();

	return (long long) heap.uordblks + (long long) heap.hblkhd;
}

static void note(const char *what, long long nanoseconds, long long detail)
{
	FILE *file = fopen(getenv("STRATA_TIMES"), "a");

	if (!file)
		return;
	fprintf(file, "%s %lld %lld\n", what, nanoseconds, detail);
	fclose(file);
}

int select_g_job_test(void *job, void *nodes, uint32_t min, uint32_t max,
		      uint32_t wanted, uint16_t mode, void *preemptable,
		      void *victims, void *reserved, void *window)
{
	static const char *const modes[] = { "run_now", "test_only",
					     "will_run" };
	static __typeof__(select_g_job_test) *real;
	long long start;
	int rc;

	if (!real)
		*(void **) &real = dlsym(RTLD_NEXT, "select_g_job_test");
	start = cpu_nanoseconds();
	rc = real(job, nodes, min, max, wanted, mode, preemptable, victims,
		  reserved, window);
	note(modes[mode % 3], cpu_nanoseconds() - start, rc);
	return rc;
}

/* The stages of start-up also note how much memory they keep. */
static int time_stage(const char *name, int flag)
{
	long long heap = heap_bytes(), start = cpu_nanoseconds();
	int (*real)(int);
	int rc;

	*(void **) &real = dlsym(RTLD_NEXT, name);
	rc = real(flag);
	note(name, cpu_nanoseconds() - start, heap_bytes() - heap);
	return rc;
}

int topology_g_build_config(void)
{
	return time_stage(__func__, 0);
}

/* Only on 24.11 does this take a flag; elsewhere it is passed and ignored. */
int select_g_init(int flag)
{
	return time_stage(__func__, flag);
}

int select_g_node_init(void)
{
	return time_stage(__func__, 0);
}

int select_g_reconfigure(void)
{
	return time_stage(__func__, 0);
}
