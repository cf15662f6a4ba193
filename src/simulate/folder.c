/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "simulate/internal.h"
#include "compat/compat.h"

#include <ftw.h>
#include <netinet/in.h>
#include <sys/mman.h>
#include <sys/random.h>

#define KEY_BYTES 128
#define EARLY_SECONDS 10

/* Only backfill starts jobs, in whole cycles, and only the replay ends them. */
static const char fixed_settings[] =
	"SlurmctldHost=" REPLAY_HOST "(127.0.0.1)\n"
	"AuthType=auth/munge\n"
	"CredType=cred/munge\n"
	"SelectType=select/cons_tres\n"
	"SchedulerType=sched/backfill\n"
	"PriorityUsageResetPeriod=NONE\n"
	"ProctrackType=proctrack/linuxproc\n"
	"MpiDefault=none\n"
	"MailProg=/bin/true\n"
	"SlurmctldDebug=error\n"
	"SlurmctldSyslogDebug=quiet\n"
	"EnforcePartLimits=ALL\n"
	"InactiveLimit=0\n"
	"MessageTimeout=100\n"
	"MinJobAge=2\n"
	"MaxBatchRequeue=1000000\n"
	"OverTimeLimit=UNLIMITED\n"
	"ResumeTimeout=65000\n"
	"SlurmdTimeout=0\n";
static const char fixed_parameters[] =
	"defer,sched_interval=-1,bf_interval=1,bf_continue,bf_max_time=3600,bf_yield_interval=10000000,bf_yield_sleep=1";

char *folder_file(const folder_t *folder, const char *name)
{
	return arena_printf(folder->arena, "%s/%s", folder->path, name);
}

static bool put_bytes(const folder_t *folder, const char *name,
		      const void *bytes, size_t size)
{
	int fd = open(folder_file(folder, name), O_WRONLY | O_CREAT | O_EXCL,
		      0600);
	bool whole = fd >= 0 && write(fd, bytes, size) == (ssize_t) size;

	return fd >= 0 && !close(fd) && whole;
}

static bool put_file(const folder_t *folder, const char *name, const char *text)
{
	return !text || put_bytes(folder, name, text, strlen(text));
}

/* One that the kernel finds free, and so no daemon's; or 0. */
static int free_port(void)
{
	struct sockaddr_in address = { AF_INET, 0, { htonl(INADDR_LOOPBACK) } };
	socklen_t size = sizeof(address);
	int fd = socket(AF_INET, SOCK_STREAM, 0);

	if (fd < 0)
		return 0;
	if (!bind(fd, (struct sockaddr *) &address, size))
		getsockname(fd, (struct sockaddr *) &address, &size);
	close(fd);
	return ntohs(address.sin_port);
}

/* What meter and enforce need. The nodes are read once in a step. */
static const char *strata_settings(const folder_t *folder,
				   const scenario_t *scenario)
{
	return arena_printf(
		folder->arena,
		"JobSubmitPlugins=strata\n"
		"PluginDir=" STRATA_PLUGINS ":" SLURM_PLUGINS "\n"
		"%s%s",
		scenario->model->enforced == NONE
			? ""
			: "PrologFlags=Alloc\nPrEpPlugins=prep/script,prep/strata\n",
		scenario->model->meter.resource == NONE ||
				!scenario->model->meter.by_nodes
			? ""
			: arena_printf(
				  folder->arena,
				  "AcctGatherEnergyType=acct_gather_energy/pm_counters\nAcctGatherNodeFreq=%d\n",
				  (int) MIN(scenario->step, INT16_MAX)));
}

/* Slurm falls back on the state files, since it cannot reach this slurmdbd. */
static const char *accounting_settings(const folder_t *folder,
				       const scenario_t *scenario)
{
	if (!scenario->state)
		return "ClusterName=replay\nPriorityType=priority/basic\n";
	return arena_printf(
		folder->arena,
		"ClusterName=%s\n"
		"PriorityType=priority/%s\n"
		"AccountingStorageType=accounting_storage/slurmdbd\n"
		"AccountingStorageHost=127.0.0.1\n"
		"AccountingStorageTRES=\"%s\"\n",
		scenario->state->cluster,
		scenario->priority_period ? "multifactor" : "basic",
		scenario->state->tres);
}

static bool put_slurm_conf(const folder_t *folder,
			   const config_filter_t *allowed,
			   const scenario_t *scenario)
{
	const char *here = folder->path;
	int port = free_port();

	return port &&
	       put_file(folder, "slurm.conf",
			arena_printf(
				folder->arena,
				"%s%s%s\n"
				"SchedulerParameters=\"%s%s\"\n"
				"SlurmUser=%u\n"
				"SlurmctldPort=%d\n"
				"MaxJobCount=%d\n"
				"AuthInfo=\"socket=%s/munge.socket\"\n"
				"StateSaveLocation=\"%s/state\"\n"
				"SlurmctldPidFile=\"%s/slurmctld.pid\"\n"
				"SlurmctldLogFile=\"%s/slurmctld.log\"\n"
				"%s",
				fixed_settings,
				accounting_settings(folder, scenario),
				scenario->stock
					? "PluginDir=" SLURM_PLUGINS
					: strata_settings(folder, scenario),
				fixed_parameters, allowed->scheduler_parameters,
				getuid(), port, scenario->history->count + 1000,
				here, here, here, here, allowed->slurm_conf));
}

static bool put_key(const folder_t *folder)
{
	char key[KEY_BYTES];

	return getrandom(key, sizeof(key), 0) == sizeof(key) &&
	       put_bytes(folder, "munge.key", key, sizeof(key));
}

static bool init_thread(stepped_thread_t *thread)
{
	return !sem_init(&thread->resting, true, 0) &&
	       !sem_init(&thread->go, true, 0);
}

/* Backfill runs only when time has passed since it began. */
static bool put_clock(folder_t *folder, const scenario_t *scenario)
{
	replay_clock_t *clock = ARENA_NEW(folder->arena, replay_clock_t, 1);
	int fd;

	clock->now = scenario->first_step +
		     past_job_arrival(scenario->history->jobs) - EARLY_SECONDS;
	clock->steps_poll = scenario_is_polled(scenario);
	clock->steps_decay = scenario->priority_period;
	if (!put_bytes(folder, "clock", clock, sizeof(*clock)) ||
	    (fd = open(folder_file(folder, "clock"), O_RDWR)) < 0)
		return false;
	clock = mmap(NULL, sizeof(*clock), PROT_READ | PROT_WRITE, MAP_SHARED,
		     fd, 0);
	close(fd);
	if (clock == MAP_FAILED)
		return false;
	folder->clock = clock;
	return init_thread(&clock->backfill) && init_thread(&clock->poll) &&
	       init_thread(&clock->decay);
}

/* Stock 25.05 would take MODE_3 for a plain licence, so it is hidden. */
static bool put_resources(const folder_t *folder,
			  const config_filter_t *allowed, const model_t *model)
{
	bool is_misread = false;

	for (int i = 0; i < model->resource_count; i++)
		is_misread |= !COMPAT_SLURM_READS_MODE_3 &&
			      model->resources[i].mode == MODE_3;
	if (is_misread && !allowed->own_resources)
		return put_file(folder, OWN_RESOURCES, allowed->resources_yaml);
	return put_file(folder, "resources.yaml", allowed->resources_yaml) &&
	       put_file(folder, OWN_RESOURCES, allowed->own_resources);
}

/* No slurmd will say what its node can take off, so each counts as able. */
static bool put_reach(const folder_t *folder, const model_t *model)
{
	device_reach_t *reaches;
	char *text;
	bool is_put;

	if (model->enforced == NONE)
		return true;
	reaches = ARENA_NEW(folder->arena, device_reach_t,
			    reach_node_count(model));
	for (int i = 0; i < reach_node_count(model); i++)
		reaches[i] = (device_reach_t) { UNLIMITED, UNLIMITED };
	text = reach_write(model, reaches);
	is_put = put_file(folder, "state/" REACH_FILE, text);
	xfree(text);
	return is_put;
}

static bool put_state(const folder_t *folder, const saved_state_t *state)
{
	bool is_put = !mkdir(folder_file(folder, "state"), 0700);

	for (int i = 0; state && is_put && i < STATE_FILES; i++)
		is_put = put_bytes(folder,
				   arena_printf(folder->arena, "state/%s",
						state_file_names[i]),
				   state->files[i].at, state->files[i].size);
	return is_put;
}

bool folder_create(folder_t *folder, const config_filter_t *allowed,
		   const scenario_t *scenario)
{
	const char *parent = getenv("TMPDIR");

	folder->path = mkdtemp(
		arena_printf(folder->arena, "%s/strata-simulate-XXXXXX",
			     parent && *parent == '/' ? parent : P_tmpdir));
	return folder->path && put_key(folder) && put_clock(folder, scenario) &&
	       put_state(folder, scenario->state) &&
	       put_slurm_conf(folder, allowed, scenario) &&
	       put_file(folder, "gres.conf", allowed->gres_conf) &&
	       put_file(folder, "topology.conf", allowed->topology_conf) &&
	       put_file(folder, "topology.yaml", allowed->topology_yaml) &&
	       put_resources(folder, allowed, scenario->model) &&
	       put_reach(folder, scenario->model);
}

static int remove_entry(const char *path, const struct stat *status, int kind,
			struct FTW *walk)
{
	(void) status;
	(void) kind;
	(void) walk;
	remove(path);
	return 0;
}

void folder_remove(folder_t *folder)
{
	if (folder->clock)
		munmap(folder->clock, sizeof(*folder->clock));
	if (folder->path)
		nftw(folder->path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
