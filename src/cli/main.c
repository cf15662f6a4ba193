/* SPDX-License-Identifier: GPL-2.0-or-later */
#include <getopt.h>
#include <locale.h>

#include "cli/common/common.h"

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
	{ "show", command_show, "cvpBotydf", 0,
	  "Usage: strata show [OPTION...] [--json | --svg | --prometheus]\n"
	  "Draws the switches, blocks and layers, with their use.\n\n"
	  "  --resource NAME  only this resource\n"
	  "  --topology NAME  only this topology\n"
	  "  --layer NAME     only this layer, switch or block, and those inside\n"
	  "  --depth COUNT    only so many levels\n"
	  "  --fullest COUNT  only so many of each resource's fullest layers\n"
	  "  --config DIR     read DIR, and ask no controller\n"
	  "  --jobs           rank running jobs by measured over charged\n"
	  "  --svg            write a picture\n"
	  "  --prometheus     write metrics\n" },
	{ "why", command_why, "", 1,
	  "Usage: strata why [--json] JOBID\n"
	  "Says which limit holds a job, who holds it and when it frees.\n"
	  "JOBID is as squeue prints it, such as 12, 12_3 or 12+1.\n" },
	{ "place", command_place, "cbNrgwtTCG", 0,
	  "Usage: strata place -N MIN[-MAX] [OPTION...] [--json]\n"
	  "Says where a job would run now and what it would pay, or what stops it.\n"
	  "It takes whole nodes, unless it is given CPUs or GPUs.\n\n"
	  "  --resources LIST              as for sbatch\n"
	  "  --cpus-per-node COUNT         the default is 1, if GPUs are given\n"
	  "  --gpus-per-node [TYPE:]COUNT  as for sbatch\n"
	  "  --segment SIZE                as for sbatch\n"
	  "  --switches COUNT              use at most so many leaves\n"
	  "  --tight switch|leaves         only as tight as an idle cluster allows\n"
	  "  --topology NAME               in place of the default topology\n"
	  "  --busy HOSTLIST               leave these nodes out\n"
	  "  --config DIR                  read DIR, and ask no controller\n" },
	{ "limit", command_limit, "FDUSnlx", 3,
	  "Usage: strata limit RESOURCE/LAYER AMOUNT [OPTION...] [--json]\n"
	  "       strata limit --list | --clear RESOURCE/LAYER\n"
	  "Lowers a layer's count, base and idle included, for a time.\n\n"
	  "  --from TIME     as for scontrol; the default is now\n"
	  "  --for DURATION  such as 90, which is minutes, or 2h\n"
	  "  --until TIME    with neither, it stands until it is cleared\n"
	  "  --shed          requeue or cancel the jobs that it leaves no room for\n"
	  "  --dry-run       list those jobs, and change nothing\n" },
	{ "simulate", command_simulate, "JkeUvLFDSR", INT_MAX,
	  "Usage: strata simulate --jobs FILE [OPTION...] [--json | --svg] [DIR...]\n"
	  "Replays past jobs through a private slurmctld, once for each DIR.\n\n"
	  "  --jobs FILE       from sacct --parsable2, or SWF; - is standard input\n"
	  "  --stock           add a run of the first DIR without Strata\n"
	  "  --step SECONDS    of the clock; the default is 60\n"
	  "  --until DURATION  stop so long after the first job, such as 3d or 12h\n"
	  "  --limit LAYER:AMOUNT\n"
	  "                    as strata limit, such as power/hall:600kW\n"
	  "  --from DURATION   it starts so long after the first job\n"
	  "  --for DURATION    and lasts so long\n"
	  "  --shed            and sheds\n"
	  "  --ramp DURATION   each job draws only a quarter for so long at first\n"
	  "  --svg             draw use and charge over time\n" },
};

static const struct option options[] = {
	{ "help", no_argument, NULL, 'h' },
	{ "json", no_argument, NULL, 'j' },
	{ "j", no_argument, NULL, 'j' }, /* or --jobs makes it ambiguous */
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
	{ "resource", required_argument, NULL, 'o' },
	{ "layer", required_argument, NULL, 'y' },
	{ "depth", required_argument, NULL, 'd' },
	{ "fullest", required_argument, NULL, 'f' },
	{ "segment", required_argument, NULL, 'g' },
	{ "switches", required_argument, NULL, 'w' },
	{ "topology", required_argument, NULL, 't' },
	{ "t", required_argument, NULL,
	  't' }, /* or --tight makes it ambiguous */
	{ "tight", required_argument, NULL, 'T' },
	{ "jobs", required_argument, NULL, 'J' },
	{ "jobs", no_argument, NULL, 'B' },
	{ "limit", required_argument, NULL, 'L' },
	{ "from", required_argument, NULL, 'F' },
	{ "for", required_argument, NULL, 'D' },
	{ "ramp", required_argument, NULL, 'R' },
	{ "shed", no_argument, NULL, 'S' },
	{ "dry-run", no_argument, NULL, 'n' },
	{ "list", no_argument, NULL, 'l' },
	{ "clear", no_argument, NULL, 'x' },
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
	"  limit     lower a layer's count for a time, and shed load\n"
	"  simulate  replay past jobs under a configuration\n\n"
	"Each takes --help and --json.\n";

static void take_option(command_t *command, int letter)
{
	bool *flags[UCHAR_MAX] = {
		['j'] = &command->json,	      ['s'] = &command->strict,
		['v'] = &command->svg,	      ['k'] = &command->stock,
		['p'] = &command->prometheus, ['B'] = &command->by_jobs,
		['S'] = &command->shed,	      ['n'] = &command->dry_run,
		['l'] = &command->list,	      ['x'] = &command->clear,
	};
	const char **texts[UCHAR_MAX] = {
		['c'] = &command->config,   ['b'] = &command->busy,
		['N'] = &command->nodes,    ['r'] = &command->resources,
		['g'] = &command->segment,  ['w'] = &command->switches,
		['t'] = &command->topology, ['C'] = &command->cpus,
		['G'] = &command->gpus,	    ['J'] = &command->jobs,
		['e'] = &command->step,	    ['U'] = &command->until,
		['L'] = &command->limit,    ['F'] = &command->from,
		['D'] = &command->duration, ['R'] = &command->ramp,
		['T'] = &command->tight,    ['o'] = &command->resource,
		['y'] = &command->layer,    ['d'] = &command->depth,
		['f'] = &command->fullest,
	};

	if (flags[letter])
		*flags[letter] = true;
	if (texts[letter])
		*texts[letter] = optarg;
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
