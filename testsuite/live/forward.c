/* SPDX-License-Identifier: GPL-2.0-or-later */
/* forward NODES SOCKET TEXT: has slurmd pass the text on, as any user may. */
#include <slurm/slurm.h>
#include <string.h>

int slurm_forward_data(char **nodes, char *address, uint32_t length,
		       const char *data);

int main(int argc, char **argv)
{
	char *nodes = argv[1];

	if (argc != 4)
		return 2;
	slurm_init(NULL);
	return slurm_forward_data(&nodes, argv[2], strlen(argv[3]), argv[3])
		       ? 3
		       : 0;
}
