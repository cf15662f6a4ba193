/* SPDX-License-Identifier: GPL-2.0-or-later */
#include <getopt.h>
#include <locale.h>

#include "cli/common/common.h"
#include "compat/client/client.h"

#define MOST_OPTIONS 20
#define FIELD(name) offsetof(command_t, name)
#define OPTIONS(table) table, COUNT_OF(table)

typedef struct {
	const char *name;
	const char *argument; /* NULL if its field is a flag, and not a text */
	size_t field;
	const char *help;
} option_t;

/* Each also takes --help and --json. */
typedef struct {
	const char *name;
	int (*run)(const command_t *);
	const option_t *options;
	int option_count;
	int most_operands;
	const char *usage;
} subcommand_t;

static const option_t check_options[] = {
	{ "strict", NULL, FIELD(strict), "fail on warnings too" },
};

static const option_t show_options[] = {
	{ "resource", "NAME", FIELD(resource), "only this resource" },
	{ "topology", "NAME", FIELD(topology), "only this topology" },
	{ "layer", "NAME", FIELD(layer),
	  "only this layer, switch or block, and those inside" },
	{ "depth", "COUNT", FIELD(depth), "only so many levels" },
	{ "fullest", "COUNT", FIELD(fullest),
	  "only so many of each resource's fullest layers" },
	{ "config", "DIR", FIELD(config), "read DIR, and ask no controller" },
	{ "jobs", NULL, FIELD(by_jobs),
	  "list running jobs with their readings and shares" },
	{ "svg", NULL, FIELD(svg), "write a picture" },
	{ "prometheus", NULL, FIELD(prometheus), "write metrics" },
};

static const option_t place_options[] = {
	{ "nodes", "MIN[-MAX]", FIELD(nodes), "the same as -N" },
	{ "resources", "LIST", FIELD(resources), "as for sbatch" },
	{ "cpus-per-node", "COUNT", FIELD(cpus),
	  "the default is 1, if GPUs are given" },
	{ "gpus-per-node", "[TYPE:]COUNT", FIELD(gpus), "as for sbatch" },
	{ "segment", "SIZE", FIELD(segment), "as for sbatch" },
	{ "switches", "COUNT", FIELD(switches), "use at most so many leaves" },
	{ "tight", "switch|leaves", FIELD(tight),
	  "only as tight as an idle cluster allows" },
	{ "topology", "NAME", FIELD(topology),
	  "in place of the default topology" },
	{ "busy", "HOSTLIST", FIELD(busy), "leave these nodes out" },
	{ "config", "DIR", FIELD(config), "read DIR, and ask no controller" },
};

static const option_t limit_options[] = {
	{ "from", "TIME", FIELD(terms.from),
	  "as for scontrol; the default is now" },
	{ "for", "DURATION", FIELD(terms.duration),
	  "such as 90, which is minutes, or 2h" },
	{ "until", "TIME", FIELD(until),
	  "with neither, it stands until it is cleared" },
	{ "repeat", "WHEN", FIELD(terms.repeat),
	  "daily, weekday, weekend or weekly" },
	{ "name", "NAME", FIELD(name), "it replaces any limit of that name" },
	{ "shed", NULL, FIELD(terms.shed),
	  "requeue or cancel the jobs that it leaves no room for" },
	{ "dry-run", NULL, FIELD(dry_run),
	  "list the jobs to be slowed or shed, and change nothing" },
	{ "list", NULL, FIELD(list), "list the limits" },
	{ "clear", NULL, FIELD(clear),
	  "lift a limit by its name, or a layer's plain ones" },
	{ "all", NULL, FIELD(all),
	  "with --clear: also those that repeat or have a name" },
};

static const option_t simulate_options[] = {
	{ "jobs", "FILE", FIELD(jobs),
	  "from sacct --parsable2 or --json, or SWF; - is standard input" },
	{ "state", "DIR", FIELD(state),
	  "copies of the controller's files on accounts and QOS" },
	{ "reservations", "FILE", FIELD(reservations),
	  "from sacctmgr --parsable2 show reservation" },
	{ "events", "FILE", FIELD(events),
	  "nodes that were down, from sacctmgr --parsable2 show event" },
	{ "stock", NULL, FIELD(stock),
	  "add a run of the first DIR without Strata" },
	{ "step", "SECONDS", FIELD(step), "of the clock; the default is 60" },
	{ "until", "DURATION", FIELD(until),
	  "stop so long into the history, such as 3d or 12h" },
	{ "limit", "LAYER:AMOUNT", FIELD(terms.limit),
	  "such as power/hall:75%; each takes the four below after it" },
	{ "from", "TIME", FIELD(terms.from),
	  "a time of day, or so long into the history, such as 2d" },
	{ "for", "DURATION", FIELD(terms.duration), "and lasts so long" },
	{ "repeat", "WHEN", FIELD(terms.repeat),
	  "daily, weekday, weekend or weekly" },
	{ "shed", NULL, FIELD(terms.shed), "and sheds" },
	{ "ramp", "DURATION", FIELD(ramp),
	  "each job draws only a quarter for so long at first" },
	{ "speed", "CURVE", FIELD(speed),
	  "of a slowed job: sweep, linear or SHARE:SPEED,..." },
	{ "svg", NULL, FIELD(svg),
	  "draw the use, the watts and the prices over time" },
	{ "each-job", NULL, FIELD(each_job),
	  "with --json: add each job's wait" },
};

static const option_t fit_options[] = {
	{ "jobs", "FILE", FIELD(jobs), "as for strata simulate" },
};

static const subcommand_t subcommands[] = {
	{ "check", command_check, OPTIONS(check_options), INT_MAX,
	  "Usage: strata check [--strict] [--json] [DIR | FILE...]\n"
	  "Finds faults in the configuration. Needs no controller.\n" },
	{ "show", command_show, OPTIONS(show_options), 0,
	  "Usage: strata show [OPTION...] [--json | --svg | --prometheus]\n"
	  "Draws the switches, blocks and layers, with their use.\n" },
	{ "why", command_why, NULL, 0, 1,
	  "Usage: strata why [--json] JOBID\n"
	  "Says which limit holds a job, who holds it and when it frees.\n"
	  "JOBID is as squeue prints it, such as 12, 12_3 or 12+1.\n" },
	{ "place", command_place, OPTIONS(place_options), 0,
	  "Usage: strata place -N MIN[-MAX] [OPTION...] [--json]\n"
	  "Says where a job would run now and what it would pay, or what stops it.\n"
	  "It takes whole nodes, unless it is given CPUs or GPUs.\n" },
	{ "limit", command_limit, OPTIONS(limit_options), 3,
	  "Usage: strata limit RESOURCE/LAYER AMOUNT [OPTION...] [--json]\n"
	  "       strata limit --list | --clear NAME | --clear RESOURCE/LAYER\n"
	  "Lowers a layer's count, base and idle included, for a time.\n" },
	{ "simulate", command_simulate, OPTIONS(simulate_options), INT_MAX,
	  "Usage: strata simulate --jobs FILE [OPTION...] [--json | --svg] [DIR...]\n"
	  "Replays past jobs through a private slurmctld, once for each DIR.\n" },
	{ "fit", command_fit, OPTIONS(fit_options), 1,
	  "Usage: strata fit --jobs FILE [--json] [DIR]\n"
	  "Finds rates for each kind of node from the energy of past jobs.\n" },
};

static const char overview[] =
	"Usage: strata COMMAND [OPTION...]\n\n"
	"  check     find faults in the configuration\n"
	"  show      draw the switches, blocks and layers, with their use\n"
	"  why       say what holds a job\n"
	"  place     say where a job would run\n"
	"  limit     lower a layer's count for a time, and shed load\n"
	"  simulate  replay past jobs under a configuration\n"
	"  fit       find rates from the energy of past jobs\n\n"
	"Each takes --help and --json.\n";

static int print_help(const subcommand_t *subcommand)
{
	const option_t *options = subcommand->options;
	char words[MOST_OPTIONS][40];
	int width = 0;

	for (int i = 0; i < subcommand->option_count; i++) {
		snprintf(words[i], sizeof(*words), "%s %s", options[i].name,
			 options[i].argument ? options[i].argument : "");
		width = MAX(width, (int) strlen(words[i]));
	}
	printf("%s%s", subcommand->usage, width ? "\n" : "");
	for (int i = 0; i < subcommand->option_count; i++)
		printf("  --%-*s  %s\n", width, words[i], options[i].help);
	return STATUS_OK;
}

/* A second --limit begins new terms. */
static void set_option(const option_t *option, command_t *command)
{
	char *field = (char *) command + option->field;

	if (option->field == FIELD(terms.limit) && command->terms.limit) {
		*ARENA_PUSH(command->arena, command->earlier_terms,
			    command->earlier_count) = command->terms;
		command->terms = (limit_terms_t) { 0 };
	}
	if (option->argument)
		*(const char **) field = optarg;
	else
		*(bool *) field = true;
}

/* Returns a status to end with, or NONE. An option's value is its index. */
static int read_options(const subcommand_t *subcommand, int argc, char **argv,
			command_t *command)
{
	struct option known[MOST_OPTIONS + 3] = { { "help", .val = 'h' },
						  { "json", .val = 'j' } };
	const option_t *options = subcommand->options;
	const char *letters = options == place_options ? "hN:" : "h";
	int at;

	for (int i = 0; i < subcommand->option_count; i++)
		known[2 + i] =
			(struct option) { options[i].name,
					  !!options[i].argument, NULL, i };
	while ((at = getopt_long(argc, argv, letters, known, NULL)) != -1) {
		if (at == 'h')
			return print_help(subcommand);
		if (at == 'j')
			command->json = true;
		else if (at == 'N')
			command->nodes = optarg;
		else if (at >= subcommand->option_count)
			return fail(STATUS_USAGE, "see strata %s --help",
				    subcommand->name);
		else
			set_option(&options[at], command);
	}
	return NONE;
}

static int read_and_run(const subcommand_t *subcommand, int argc, char **argv,
			command_t *command)
{
	int status = read_options(subcommand, argc, argv, command);

	if (status != NONE)
		return status;
	command->operands = argv + optind;
	command->operand_count = argc - optind;
	if (command->operand_count > subcommand->most_operands)
		return fail(STATUS_USAGE, "%s does not take \"%s\"; see --help",
			    subcommand->name, argv[argc - 1]);
	/* strata check says so among its faults. */
	if (!compat_library_fits() && subcommand->run != command_check)
		return fail(STATUS_FAULT, OTHER_LIBRARY);
	return subcommand->run(command);
}

static int run(const subcommand_t *subcommand, int argc, char **argv)
{
	command_t command = { arena_create() };
	int status = read_and_run(subcommand, argc, argv, &command);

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
