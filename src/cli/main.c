/* SPDX-License-Identifier: GPL-2.0-or-later */
#include <getopt.h>
#include <locale.h>

#include "cli/command.h"
#include "cli/output.h"

typedef struct {
	const char *name;
	int (*run)(const command_t *);
	const char *letters; /* of the options that it takes */
	int most_operands;
	const char *help;
} subcommand_t;

static const subcommand_t subcommands[] = {
	{ "check", command_check, "s", INT_MAX,
	  "Usage: strata check [--strict] [--json] [DIR | FILE...]\n"
	  "Finds faults in the configuration. Needs no controller.\n\n"
	  "  --strict  fail on warnings too\n" },
	{ "show", command_show, "cvp", 0,
	  "Usage: strata show [--config DIR] [--json | --svg | --prometheus]\n"
	  "Draws the switches, blocks and layers, with their use.\n\n"
	  "  --config DIR  read DIR, and ask no controller\n"
	  "  --svg         write a picture\n"
	  "  --prometheus  write metrics for each layer\n" },
	{ "why", command_why, "", 1,
	  "Usage: strata why [--json] JOBID\n"
	  "Says which limit holds a job, who holds it and when it frees.\n" },
	{ "place", command_place, "cbNrgwtCG", 0,
	  "Usage: strata place -N MIN[-MAX] [OPTION...] [--json]\n"
	  "Says where a job would run now and what it would pay, or what stops it.\n"
	  "It takes whole nodes, unless it is given CPUs or GPUs.\n\n"
	  "  --resources LIST              as for sbatch\n"
	  "  --cpus-per-node COUNT         the default is 1, if GPUs are given\n"
	  "  --gpus-per-node [TYPE:]COUNT  as for sbatch\n"
	  "  --segment SIZE                as for sbatch\n"
	  "  --switches COUNT              use at most so many leaves\n"
	  "  --topology NAME               in place of the default topology\n"
	  "  --busy HOSTLIST               leave these nodes out\n"
	  "  --config DIR                  read DIR, and ask no controller\n" },
	{ "simulate", command_simulate, "JkeUv", INT_MAX,
	  "Usage: strata simulate --jobs FILE [OPTION...] [--json | --svg] [DIR...]\n"
	  "Replays past jobs through a private slurmctld, once for each DIR.\n\n"
	  "  --jobs FILE       from sacct --parsable2, or SWF; - is standard input\n"
	  "  --stock           add a run of the first DIR without Strata\n"
	  "  --step SECONDS    of the clock; the default is 60\n"
	  "  --until DURATION  stop so long after the first job, such as 3d or 12h\n"
	  "  --svg             draw use and charge over time\n" },
};

static const struct option options[] = {
	{ "help", no_argument, NULL, 'h' },
	{ "json", no_argument, NULL, 'j' },
	{ "strict", no_argument, NULL, 's' },
	{ "svg", no_argument, NULL, 'v' },
	{ "prometheus", no_argument, NULL, 'p' },
	{ "config", required_argument, NULL, 'c' },
	{ "c", required_argument, NULL,
	  'c' }, /* or the next makes it ambiguous */
	{ "cpus-per-node", required_argument, NULL, 'C' },
	{ "gpus-per-node", required_argument, NULL, 'G' },
	{ "busy", required_argument, NULL, 'b' },
	{ "nodes", required_argument, NULL, 'N' },
	{ "resources", required_argument, NULL, 'r' },
	{ "segment", required_argument, NULL, 'g' },
	{ "switches", required_argument, NULL, 'w' },
	{ "topology", required_argument, NULL, 't' },
	{ "jobs", required_argument, NULL, 'J' },
	{ "stock", no_argument, NULL, 'k' },
	{ "step", required_argument, NULL, 'e' },
	{ "until", required_argument, NULL, 'U' },
	{ 0 },
};

static const char overview[] =
	"Usage: strata COMMAND [OPTION...]\n\n"
	"  check     find faults in the configuration\n"
	"  show      draw the switches, blocks and layers, with their use\n"
	"  why       say what holds a job\n"
	"  place     say where a job would run\n"
	"  simulate  replay past jobs under a configuration\n\n"
	"Each takes --help and --json.\n";

static void take_option(command_t *command, int letter)
{
	command->json |= letter == 'j';
	command->strict |= letter == 's';
	command->svg |= letter == 'v';
	command->stock |= letter == 'k';
	command->prometheus |= letter == 'p';
	if (letter == 'c')
		command->config = optarg;
	else if (letter == 'b')
		command->busy = optarg;
	else if (letter == 'N')
		command->nodes = optarg;
	else if (letter == 'r')
		command->resources = optarg;
	else if (letter == 'g')
		command->segment = optarg;
	else if (letter == 'w')
		command->switches = optarg;
	else if (letter == 't')
		command->topology = optarg;
	else if (letter == 'C')
		command->cpus = optarg;
	else if (letter == 'G')
		command->gpus = optarg;
	else if (letter == 'J')
		command->jobs = optarg;
	else if (letter == 'e')
		command->step = optarg;
	else if (letter == 'U')
		command->until = optarg;
}

/* Another command's option must not make an abbreviation ambiguous. */
static void list_options(const subcommand_t *subcommand, struct option *own)
{
	for (const struct option *option = options; option->name; option++) {
		if (strchr("hj", option->val) ||
		    strchr(subcommand->letters, option->val))
			*own++ = *option;
	}
}

static int run(const subcommand_t *subcommand, int argc, char **argv)
{
	struct option own[COUNT_OF(options)] = { 0 };
	command_t command = { 0 };
	int letter, status;

	list_options(subcommand, own);
	while ((letter = getopt_long(argc, argv, "hN:", own, NULL)) != -1) {
		if (letter == 'h') {
			fputs(subcommand->help, stdout);
			return STATUS_OK;
		}
		if (letter != 'j' && !strchr(subcommand->letters, letter)) {
			fputs(subcommand->help, stderr);
			return STATUS_USAGE;
		}
		take_option(&command, letter);
	}
	command.operands = argv + optind;
	command.operand_count = argc - optind;
	if (command.operand_count > subcommand->most_operands)
		return fail(STATUS_USAGE, "%s does not take \"%s\"; see --help",
			    subcommand->name, argv[argc - 1]);
	command.arena = arena_create();
	status = subcommand->run(&command);
	arena_destroy(command.arena);
	if (fflush(stdout) || ferror(stdout))
		return fail(STATUS_FAULT, "cannot write the output: %m");
	return status;
}

int main(int argc, char **argv)
{
	const char *word = argc > 1 ? argv[1] : "";

	/* Every output is UTF-8, whatever the user's locale. */
	setlocale(LC_CTYPE, "C.UTF-8");
	for (int i = 0; i < COUNT_OF(subcommands); i++) {
		if (!strcmp(word, subcommands[i].name))
			return run(&subcommands[i], argc - 1, argv + 1);
	}
	if (!strcmp(word, "--version")) {
		puts("strata " STRATA_VERSION
		     ", for Slurm " SLURM_VERSION_STRING);
		return STATUS_OK;
	}
	if (!strcmp(word, "--help") || !strcmp(word, "-h")) {
		fputs(overview, stdout);
		return STATUS_OK;
	}
	fputs(overview, stderr);
	return STATUS_USAGE;
}
