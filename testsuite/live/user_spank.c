/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What any user's own SPANK plugin can do: put a variable into the prologs'
 * environment. */
#include <slurm/spank.h>

SPANK_PLUGIN(user, 1)

int slurm_spank_init_post_opt(spank_t spank, int count, char **arguments)
{
	if (!spank_remote(spank) && count)
		spank_job_control_setenv(
			spank, arguments[0],
			count > 1 ? arguments[1] : "n2 gpu=100000000", 1);
	return 0;
}
