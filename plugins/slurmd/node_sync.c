/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "slurmd/internal.h"
#include "slurmd/slurmd.h"

#include <dlfcn.h>
#include <poll.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/wait.h>

#define CHECK_MILLISECONDS 2000
#define RESTORE_PROGRAM "strata_restore"

/* With the wait for the next check, this is under a minute. */
#define LEASE_SECONDS 55

/* Checks for which a job is in doubt before the controller is asked. */
#define PATIENCE 2

typedef struct {
	device_limits_t limits;
	int reach[ANSWER_FIRST_JOB]; /* in an answer's units */
	bool knows_reach;
	int64_t missing; /* of all cuts together, at the last look */
	int listener;
	int stop; /* readable once the threads are to end */
	pthread_t threads[2];
} node_sync_t;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static node_sync_t node_sync;

static bool save(const device_limits_t *limits)
{
	return saved_write(node_spool(), limits);
}

static void log_text(bool is_error, const char *text)
{
	if (is_error)
		error("Strata: %s", text);
	else
		info("Strata: %s", text);
}

/* It stands beside this plugin, and returns at once. */
static void spawn_restore(void)
{
	static bool has_failed;
	char *words[] = { NULL, (char *) node_spool(), (char *) node_pid_file(),
			  NULL };
	Dl_info plugin = { "" };
	pid_t child;
	int failure;

	dladdr(&node_sync, &plugin);
	words[0] = xstrdup_printf(
		"%.*s" RESTORE_PROGRAM,
		(int) (basename(plugin.dli_fname) - plugin.dli_fname),
		plugin.dli_fname);
	if (!(failure = posix_spawn(&child, words[0], NULL, NULL, words,
				    environ)))
		waitpid(child, NULL, 0);
	else if (!has_failed)
		error("Strata: cannot run %s, so a roll-back would leave limits low: %s",
		      words[0], strerror(failure));
	has_failed = failure;
	xfree(words[0]);
}

static void keep_restore_running(void)
{
	int lock = node_sync.limits.device_count
			   ? saved_lock(node_spool(), RESTORE_LOCK,
					LOCK_EX | LOCK_NB)
			   : -1;

	if (lock < 0)
		return;
	flock(lock, LOCK_UN);
	close(lock);
	spawn_restore();
}

static void measure_reach(void)
{
	int64_t cpu = node_cpu_reach(&node_sync.limits) / CPU_REACH_UNIT;
	int64_t gpu = node_gpu_reach(&node_sync.limits) / GPU_REACH_UNIT;
	int reach[] = { (int) MIN(cpu, ANSWER_MOST),
			(int) MIN(gpu, ANSWER_MOST) };

	if (memcmp(reach, node_sync.reach, sizeof(reach)) != 0)
		orders_set_quiet(false);
	memcpy(node_sync.reach, reach, sizeof(reach));
	node_sync.knows_reach = true;
}

/* After any change. A device that fails or recovers changes the reach. */
static void finish(bool may_have_recovered)
{
	int64_t missing = 0;
	bool holds_nvml = false;

	for (int i = 0; i < node_sync.limits.device_count; i++) {
		missing += node_sync.limits.devices[i].missing;
		holds_nvml |= node_sync.limits.devices[i].device.driver ==
			      &nvml_driver;
	}
	if (missing != node_sync.missing)
		orders_set_quiet(false);
	if (node_sync.knows_reach &&
	    (missing != node_sync.missing || may_have_recovered))
		measure_reach();
	node_sync.missing = missing;
	if (!holds_nvml)
		nvml_close();
	keep_restore_running();
}

static bool has_cut(const held_job_t *job, const held_job_t *on_devices_of)
{
	for (int i = 0; i < job->count; i++) {
		for (int j = 0; (job->uses[i].cut || job->uses[i].rate) &&
				j < on_devices_of->count;
		     j++) {
			if (device_equals(job->uses[i].device,
					  on_devices_of->uses[j].device))
				return true;
		}
	}
	return false;
}

/* A job that still holds these devices is suspended, or missed its epilog. */
static void ask_about_rivals(const held_job_t *job)
{
	for (int i = node_sync.limits.job_count - 1; i >= 0; i--) {
		held_job_t *rival = &node_sync.limits.jobs[i];
		job_presence_t presence =
			rival->id != job->id && has_cut(rival, job)
				? node_job_presence(rival->id)
				: JOB_IS_UNKNOWN;

		if (presence == JOB_IS_GONE)
			device_limits_remove(&node_sync.limits, rival->id);
		else if (presence != JOB_IS_UNKNOWN)
			rival->is_suspended = presence != JOB_IS_RUNNING;
	}
}

bool node_sync_start_job(const job_env_t *env, slurm_cred_t *credential)
{
	held_job_t job;
	bool is_sound;

	slurm_mutex_lock(&mutex);
	job = job_devices(env, credential);
	ask_about_rivals(&job);
	is_sound = device_limits_add(&node_sync.limits, job);
	finish(!is_sound);
	slurm_mutex_unlock(&mutex);
	return is_sound;
}

static bool end_job(uint32_t job_id)
{
	const held_job_t *job = device_limits_find(&node_sync.limits, job_id);
	bool was_held = job && has_cut(job, job);
	bool is_sound = device_limits_remove(&node_sync.limits, job_id);

	finish(was_held);
	return is_sound;
}

bool node_sync_end_job(uint32_t job_id)
{
	bool is_sound;

	slurm_mutex_lock(&mutex);
	is_sound = end_job(job_id);
	slurm_mutex_unlock(&mutex);
	return is_sound;
}

static void follow(const order_t *order)
{
	for (int i = 0; i < node_sync.limits.job_count; i++)
		node_sync.limits.jobs[i].doubts =
			MAX(node_sync.limits.jobs[i].doubts, 1);
	for (int i = 0; i < order->count; i++) {
		held_job_t *job = device_limits_find(&node_sync.limits,
						     order->jobs[i].id);

		if (!job)
			continue;
		job->doubts = 0;
		job->is_suspended = order->jobs[i].is_suspended;
		if (job->planned)
			held_job_set_share(job, order->jobs[i].share
							? order->jobs[i].share
							: job->planned);
	}
	device_limits_check(&node_sync.limits);
	save(&node_sync.limits);
	if (order->wants_reach && !node_sync.knows_reach)
		measure_reach();
	finish(false);
}

static void answer(const order_t *order)
{
	int *numbers = xcalloc(ANSWER_FIRST_JOB + order->count, sizeof(int));

	if (order->wants_reach) {
		memcpy(numbers, node_sync.reach, sizeof(node_sync.reach));
		orders_set_quiet(true);
	}
	for (int i = 0; i < order->count; i++) {
		const held_job_t *job = device_limits_find(&node_sync.limits,
							   order->jobs[i].id);
		int64_t watts = job ? divide_up(device_limits_shortfall(
							&node_sync.limits, job),
						WATT)
				    : ANSWER_MOST;

		numbers[ANSWER_FIRST_JOB + i] = (int) MIN(watts, ANSWER_MOST);
	}
	orders_answer(order, numbers, ANSWER_FIRST_JOB + order->count);
	xfree(numbers);
}

/* Waits for the descriptor, which may be -1. False once it is to stop. */
static bool await(int fd, int milliseconds)
{
	struct pollfd fds[] = { { node_sync.stop, POLLIN }, { fd, POLLIN } };

	poll(fds, COUNT_OF(fds), milliseconds);
	return !fds[0].revents;
}

/*
 * A share above the planned one is known only to the controller that gave it.
 */
static void end_leases(void)
{
	bool any = false;

	FOR_EACH (held_job_t, job, node_sync.limits.jobs,
		  node_sync.limits.job_count) {
		if (job->share <= job->planned)
			continue;
		info("Strata: the controller is silent, so JobId=%u goes back to its planned share of %d%%",
		     job->id, job->planned);
		held_job_set_share(job, job->planned);
		any = true;
	}
	if (!any)
		return;
	device_limits_check(&node_sync.limits);
	save(&node_sync.limits);
	orders_set_quiet(false);
}

/*
 * The other thread may wait long for a controller that is away, so this one
 * ends the leases.
 */
static void *serve_orders(void *unused)
{
	while (await(node_sync.listener, CHECK_MILLISECONDS)) {
		order_t order = { 0 };
		bool has_order = orders_receive(node_sync.listener, &order);

		if (!has_order && orders_silence() < LEASE_SECONDS)
			continue;
		slurm_mutex_lock(&mutex);
		if (has_order) {
			follow(&order);
			answer(&order);
		} else {
			end_leases();
		}
		slurm_mutex_unlock(&mutex);
		xfree(order.jobs);
	}
	return unused;
}

/* The controller may be away, so it is asked without the lock. */
static bool resolve_a_doubt(void)
{
	job_presence_t presence = JOB_IS_UNKNOWN;
	held_job_t *job = NULL;
	uint32_t id = 0;

	for (int i = 0; !id && i < node_sync.limits.job_count; i++)
		id = node_sync.limits.jobs[i].doubts > PATIENCE
			     ? node_sync.limits.jobs[i].id
			     : 0;
	if (!id)
		return false;
	slurm_mutex_unlock(&mutex);
	presence = node_job_presence(id);
	slurm_mutex_lock(&mutex);
	/* It may have started here anew meanwhile. */
	if (!(job = device_limits_find(&node_sync.limits, id)) || !job->doubts)
		return true;
	if (presence == JOB_IS_GONE)
		end_job(id);
	else
		job->doubts = presence == JOB_IS_LEAVING ||
			      presence == JOB_IS_UNKNOWN;
	return presence != JOB_IS_UNKNOWN;
}

static void *check_limits(void *unused)
{
	do {
		slurm_mutex_lock(&mutex);
		device_limits_check(&node_sync.limits);
		finish(false);
		for (int i = 0; i < node_sync.limits.job_count; i++)
			node_sync.limits.jobs[i].doubts +=
				node_sync.limits.jobs[i].doubts > 0;
		for (int left = node_sync.limits.job_count;
		     left && resolve_a_doubt(); left--)
			continue;
		slurm_mutex_unlock(&mutex);
	} while (await(-1, CHECK_MILLISECONDS));
	return unused;
}

void node_sync_start(void)
{
	node_sync = (node_sync_t) { { save, log_text },
				    .stop = eventfd(0, EFD_CLOEXEC) };
	if (!node_has_rapl())
		info("Strata: this node has no RAPL, so only its GPUs can be held to a limit");
	/* It stays locked until this process ends. */
	saved_lock(node_spool(), SLURMD_LOCK, LOCK_SH);
	saved_read(node_spool(), &node_sync.limits);
	for (int i = 0; i < node_sync.limits.job_count; i++)
		node_sync.limits.jobs[i].doubts = PATIENCE;
	node_sync.listener = orders_open();
	if (node_sync.stop < 0 ||
	    (errno = pthread_create(&node_sync.threads[0], NULL, serve_orders,
				    NULL)) ||
	    (errno = pthread_create(&node_sync.threads[1], NULL, check_limits,
				    NULL)))
		fatal("Strata: cannot start a thread: %m");
}

void node_sync_stop(void)
{
	eventfd_write(node_sync.stop, 1);
	for (int i = 0; i < COUNT_OF(node_sync.threads); i++)
		pthread_join(node_sync.threads[i], NULL);
}
