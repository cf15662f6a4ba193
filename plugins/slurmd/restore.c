/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * strata_restore SPOOL PID-FILE. A slurmd that is started without Strata knows
 * nothing of the limits that the last one lowered. So while any is low, this
 * waits beside slurmd, and puts them back if that happens.
 */
#include <signal.h>
#include <sys/file.h>
#include <syslog.h>

#include "slurmd/devices/devices.h"
#include "src/common/fd.h"

/* A Slurm that has this closes 2^31 descriptors one by one without it. */
extern void closeall_init(void) __attribute__((weak));

/* Looks, a second apart, that must agree. */
#define LOOKS 3

static const char *spool;

static bool save(const device_limits_t *limits)
{
	return saved_write(spool, limits);
}

static void log_text(bool is_error, const char *text)
{
	syslog(LOG_DAEMON | (is_error ? LOG_ERR : LOG_INFO), "%s", text);
}

static void log_nothing(bool is_error, const char *text)
{
	(void) is_error;
	(void) text;
}

/* slurmd keeps its pid file locked. */
static bool slurmd_runs(const char *pid_file)
{
	struct flock lock = { .l_type = F_WRLCK };
	int fd = open(pid_file, O_RDONLY | O_CLOEXEC);
	bool runs =
		fd >= 0 && !fcntl(fd, F_GETLK, &lock) && lock.l_type != F_UNLCK;

	if (fd >= 0)
		close(fd);
	return runs;
}

/* Returns whether any limit is still low. */
static bool look(bool must_restore)
{
	device_limits_t limits = { save,
				   must_restore ? log_text : log_nothing };
	bool is_low;

	saved_read(spool, &limits);
	device_limits_drop_jobs(&limits);
	if (must_restore) {
		device_limits_check(&limits);
		save(&limits);
	}
	is_low = limits.device_count && !must_restore;
	xfree(limits.devices);
	return is_low;
}

int main(int argc, char **argv)
{
	sigset_t none;
	bool is_low = true;

	if (argc != 3) {
		fputs("slurmd runs this, as strata_restore SPOOL PID-FILE\n",
		      stderr);
		return EXIT_FAILURE;
	}
	spool = argv[1];
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	if (closeall_init)
		closeall_init();
	closeall(STDERR_FILENO + 1);
	if (saved_lock(spool, RESTORE_LOCK, LOCK_EX | LOCK_NB) < 0 ||
	    daemon(1, 0))
		return EXIT_FAILURE;
	for (int looks = 0; is_low && !sleep(1);) {
		int lock = saved_lock(spool, SLURMD_LOCK, LOCK_EX | LOCK_NB);

		looks = lock >= 0 && slurmd_runs(argv[2]) ? looks + 1 : 0;
		is_low = look(looks == LOOKS);
		if (lock >= 0)
			close(lock);
	}
	return EXIT_SUCCESS;
}
