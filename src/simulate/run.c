/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "simulate/internal.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#define PRELOAD STRATA_PLUGINS "/libstrata_replay.so"
#define SLURMCTLD_PATH SLURM_DAEMONS "/slurmctld"
#define MUNGED_TICKS 3000
#define TICK_NANOSECONDS 10000000L
#define TICKS_A_REPORT 20

/* In the order of their start. The replay is a child, as libslurm may exit. */
enum {
	MUNGED,
	SLURMCTLD,
	REPLAY,
	CHILDREN
};

static const char *const child_names[] = { "munged", "slurmctld", "replay" };

typedef struct {
	const scenario_t *scenario;
	result_t *result; /* shared with the replay */
	folder_t folder;
	sigset_t watched;
	sigset_t before;
	pid_t children[CHILDREN]; /* each leads a process group */
	int ended; /* the first child that did, or NONE */
	int signal; /* that stopped the run, or 0 */
} supervisor_t;

static void watch_signals(supervisor_t *run)
{
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT,
				       SIGPIPE };

	sigemptyset(&run->watched);
	for (int i = 0; i < COUNT_OF(signals); i++) {
		struct sigaction action;

		/* Under nohup, a hang-up must change nothing. */
		if (signals[i] != SIGHUP || sigaction(SIGHUP, NULL, &action) ||
		    action.sa_handler != SIG_IGN)
			sigaddset(&run->watched, signals[i]);
	}
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &run->watched, &run->before);
}

static void clear_slurm_variables(void)
{
	for (int i = 0; environ[i];) {
		char *name = strndup(environ[i], strcspn(environ[i], "="));

		if (!name || strncmp(name, "SLURM", strlen("SLURM")) != 0 ||
		    !strchr(environ[i], '=') || unsetenv(name))
			i++;
		free(name);
	}
}

/* Returns true in the child, which ends with its parent and logs to a file. */
static bool fork_child(supervisor_t *run, int child)
{
	pid_t parent = getpid(), pid = fork();
	int log;

	if (pid < 0)
		result_fail(run->result, "cannot start %s: %m",
			    child_names[child]);
	if (pid) {
		run->children[child] = MAX(pid, 0);
		return false;
	}
	log = open(folder_file(&run->folder, child_names[child]),
		   O_WRONLY | O_CREAT, 0600);
	if (setsid() < 0 || prctl(PR_SET_PDEATHSIG, SIGKILL) ||
	    getppid() != parent || chdir(run->folder.path) ||
	    dup2(log, STDOUT_FILENO) < 0 || dup2(log, STDERR_FILENO) < 0 ||
	    !freopen("/dev/null", "r", stdin))
		_exit(1);
	sigprocmask(SIG_SETMASK, &run->before, NULL);
	clear_slurm_variables();
	setenv("SLURM_CONF", folder_file(&run->folder, "slurm.conf"), true);
	return true;
}

static void become_munged(const folder_t *folder)
{
	const char *path = getenv("PATH");

	setenv("PATH",
	       arena_printf(folder->arena, "/usr/sbin:/usr/local/sbin:%s",
			    path ? path : ""),
	       true);
	/* It wants a socket that all users can reach, unless it is forced. */
	execlp("munged", "munged", "--foreground", "--force",
	       "--key-file=munge.key", "--pid-file=munge.pid",
	       "--seed-file=munge.seed",
	       arena_printf(folder->arena, "--socket=%s",
			    folder_file(folder, "munge.socket")),
	       NULL);
	perror("cannot run it; install munge");
	_exit(1);
}

static void become_slurmctld(const folder_t *folder)
{
	const char *others = getenv("LD_PRELOAD");

	setenv("LD_PRELOAD",
	       arena_printf(folder->arena, "%s " PRELOAD, others ? others : ""),
	       true);
	setenv(CLOCK_VARIABLE, folder_file(folder, "clock"), true);
	if (access(PRELOAD, R_OK)) {
		perror("a replay needs the package slurm-strata; cannot read " PRELOAD);
		_exit(1);
	}
	/* It has no jobs or nodes to recover, which it would otherwise miss. */
	execl(SLURMCTLD_PATH, "slurmctld", "-D", "-c", NULL);
	perror("cannot run " SLURMCTLD_PATH);
	_exit(1);
}

/* Waits a moment. Returns whether the run goes on. */
static bool tick(supervisor_t *run)
{
	int got = sigtimedwait(&run->watched, NULL,
			       &(struct timespec) { 0, TICK_NANOSECONDS });

	run->signal = MAX(got, 0);
	for (int child = 0; child < CHILDREN && run->ended == NONE; child++) {
		siginfo_t status = { 0 };

		/* Until it is reaped, its group's id can be nobody else's. */
		if (run->children[child] &&
		    !waitid(P_PID, run->children[child], &status,
			    WEXITED | WNOHANG | WNOWAIT) &&
		    status.si_pid)
			run->ended = child;
	}
	return !run->signal && run->ended == NONE;
}

static bool start_munged(supervisor_t *run)
{
	const char *socket = folder_file(&run->folder, "munge.socket");

	if (fork_child(run, MUNGED))
		become_munged(&run->folder);
	for (int i = 0; run->children[MUNGED] && i < MUNGED_TICKS; i++) {
		if (!tick(run))
			return false;
		if (!access(socket, F_OK))
			return true;
	}
	result_fail(run->result, "munged did not start");
	return false;
}

/* The replay bounds each of its own waits. */
static void supervise(supervisor_t *run, progress_fn progress)
{
	if (!start_munged(run))
		return;
	if (fork_child(run, SLURMCTLD))
		become_slurmctld(&run->folder);
	if (run->children[SLURMCTLD] && fork_child(run, REPLAY)) {
		replay(run->scenario, run->folder.clock, run->result);
		_exit(0);
	}
	for (int64_t ticks = 0; run->children[REPLAY] && tick(run); ticks++) {
		if (ticks % TICKS_A_REPORT == 0)
			progress(run->scenario, run->result->done);
	}
}

/* The cause is in the last line of its log, or in the error before that. */
static void blame_child(supervisor_t *run, int child)
{
	FILE *log = fopen(folder_file(&run->folder, child_names[child]), "r");
	char lines[2][300] = { "", "" }, line[sizeof(lines[0])];

	while (log && fgets(line, sizeof(line), log)) {
		line[strcspn(line, "\n")] = '\0';
		if (!*line || !strcmp(line, lines[1]))
			continue;
		memcpy(lines[0], lines[1], sizeof(line));
		memcpy(lines[1], line, sizeof(line));
	}
	if (log)
		fclose(log);
	*run->result->fault = '\0';
	result_fail(run->result, "the private %s stopped: %s%s%s",
		    child_names[child], lines[0], *lines[0] ? "; " : "",
		    lines[1]);
}

static void stop_children(const supervisor_t *run)
{
	for (int child = CHILDREN - 1; child >= 0; child--) {
		pid_t pid = run->children[child];

		if (!pid)
			continue;
		kill(pid, SIGKILL);
		killpg(pid, SIGKILL);
		waitpid(pid, NULL, 0);
	}
}

result_t *simulate_run(arena_t *arena, const scenario_t *scenario,
		       const config_filter_t *allowed, progress_fn progress)
{
	size_t size = result_size(scenario);
	result_t *result = arena_alloc(arena, size);
	supervisor_t run = {
		.scenario = scenario,
		.result = mmap(NULL, size, PROT_READ | PROT_WRITE,
			       MAP_SHARED | MAP_ANONYMOUS, -1, 0),
		.folder.arena = arena,
		.ended = NONE,
	};

	if (run.result == MAP_FAILED) {
		result_fail(result, "cannot share memory with the replay: %m");
		return result;
	}
	watch_signals(&run);
	if (folder_create(&run.folder, allowed, scenario))
		supervise(&run, progress);
	else
		result_fail(run.result,
			    "cannot make a private folder in TMPDIR: %m");
	stop_children(&run);
	if (run.ended != NONE && !run.result->complete &&
	    (run.ended != REPLAY || !*run.result->fault))
		blame_child(&run, run.ended);
	folder_remove(&run.folder);
	if (run.signal) {
		result_fail(run.result, "interrupted");
		raise(run.signal);
	}
	sigprocmask(SIG_SETMASK, &run.before, NULL);
	memcpy(result, run.result, size);
	munmap(run.result, size);
	return result;
}
