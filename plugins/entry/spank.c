/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --tight, and before 25.11 --resources, sent in the SPANK environment. */
#include <stdlib.h>
#include <string.h>

#include <slurm/spank.h>

#include "compat/spank_env.h"
#include "compat/version.h"

/* Slurm hands an option down to nested commands in this, and its name. */
#define INHERITED "_SLURM_SPANK_OPTION_strata_"

#define OPTION_COUNT (SLURM_SINCE(25, 11) ? 1 : 2)

SPANK_PLUGIN(strata, 1)

static int remember(int key, const char *argument, int remote);

static struct {
	struct spank_option option;
	const char *variable;
	const char *inherited;
	const char *exported;
	char *value;
} options[] = {
	{ { "tight", "no|switch|leaves[@minutes]",
	    "wait for the lowest switch or the fewest leaves", 1, 0, remember },
	  TIGHT_OPTION_VARIABLE,
	  INHERITED "tight",
	  "SLURM_SPANK_" INHERITED "tight" },
	{ { "resources", "name[:count|:variable][,...]",
	    "layered resources that the job needs", 1, 1, remember },
	  OPTION_VARIABLE,
	  INHERITED "resources",
	  "SLURM_SPANK_" INHERITED "resources" },
};

static int remember(int key, const char *argument, int remote)
{
	if (remote)
		return 0;
	free(options[key].value);
	options[key].value = strdup(argument ? argument : "");
	return options[key].value ? 0 : -1;
}

static int is_submitting(void)
{
	return spank_context() == S_CTX_LOCAL ||
	       spank_context() == S_CTX_ALLOCATOR;
}

int slurm_spank_init(spank_t spank, int argc, char **argv)
{
	(void) argc;
	(void) argv;
	for (int i = 0; i < OPTION_COUNT; i++) {
		if (is_submitting())
			unsetenv(options[i].exported);
		if (spank_option_register(spank, &options[i].option) !=
		    ESPANK_SUCCESS)
			return -1;
	}
	return 0;
}

/* Called for each component of a job, which has options of its own. */
int slurm_spank_init_post_opt(spank_t spank, int argc, char **argv)
{
	(void) argc;
	(void) argv;
	for (int i = 0; is_submitting() && i < OPTION_COUNT; i++) {
		spank_err_t rc = spank_job_control_setenv(
			spank, options[i].variable,
			options[i].value ? options[i].value : "", 1);

		spank_job_control_unsetenv(spank, options[i].inherited);
		free(options[i].value);
		options[i].value = NULL;
		if (rc != ESPANK_SUCCESS)
			return -1;
	}
	return 0;
}
