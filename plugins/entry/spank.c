/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --resources for Slurm 24.11. The value travels in the SPANK environment. */
#include <stdlib.h>
#include <string.h>

#include <slurm/spank.h>

#include "compat/spank_env.h"

/* Slurm hands an option down to nested commands in this. */
#define INHERITED "_SLURM_SPANK_OPTION_strata_resources"

SPANK_PLUGIN(strata, 1)

static char *value;

static int remember(int key, const char *argument, int remote)
{
	(void) key;
	if (remote)
		return 0;
	free(value);
	value = strdup(argument ? argument : "");
	return value ? 0 : -1;
}

static int is_submitting(void)
{
	return spank_context() == S_CTX_LOCAL ||
	       spank_context() == S_CTX_ALLOCATOR;
}

int slurm_spank_init(spank_t spank, int argc, char **argv)
{
	static struct spank_option option = {
		.name = "resources",
		.arginfo = "name[:count|:variable][,...]",
		.usage = "layered resources that the job needs",
		.has_arg = 1,
		.cb = remember,
	};

	(void) argc;
	(void) argv;
	if (is_submitting())
		unsetenv("SLURM_SPANK_" INHERITED);
	return spank_option_register(spank, &option) == ESPANK_SUCCESS ? 0 : -1;
}

/* Called for each component of a job, which has a request of its own. */
int slurm_spank_init_post_opt(spank_t spank, int argc, char **argv)
{
	spank_err_t rc;

	(void) argc;
	(void) argv;
	if (!is_submitting())
		return 0;
	rc = spank_job_control_setenv(spank, OPTION_VARIABLE,
				      value ? value : "", 1);
	spank_job_control_unsetenv(spank, INHERITED);
	free(value);
	value = NULL;
	return rc == ESPANK_SUCCESS ? 0 : -1;
}
