/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/check/check.h"

#include <sys/wait.h>

#define MOST_SECONDS 10

child_output_t run_apart(arena_t *arena, const char *slurm_conf_path,
			 void (*work)(const void *), const void *argument)
{
	child_output_t output = { 0 };
	FILE *file = tmpfile();
	char line[4096];
	int status = 0;
	pid_t child;

	fflush(NULL);
	if (file && !(child = fork())) {
		dup2(fileno(file), STDERR_FILENO);
		alarm(MOST_SECONDS);
		if (slurm_conf_path)
			setenv("SLURM_CONF", slurm_conf_path, true);
		work(argument);
		_exit(EXIT_SUCCESS);
	}
	if (!file)
		return output;
	output.has_failed = child > 0 && waitpid(child, &status, 0) == child &&
			    WIFEXITED(status) && WEXITSTATUS(status);
	rewind(file);
	while (fgets(line, sizeof(line), file))
		*ARENA_PUSH(arena, output.lines, output.count) =
			arena_strndup(arena, line, strcspn(line, "\n"));
	fclose(file);
	return output;
}
