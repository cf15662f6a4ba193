/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Job histories, as sacct and the archives write them and people save them. */
#include "support.h"

#include "workload/workload.h"

#define HEADER "JobID|Submit|Start|End|NNodes|Timelimit|State\n"
#define FIRST "1|1000|1010|1100|2|00:10:00|COMPLETED\n"
#define SECOND "2|1060|1100|1400|1|01:00:00|FAILED\n"
#define TWO_JOBS "-60@-50+90/10 N2;0@40+300/60 N1;"
#define SWF_REST " -1 -1 -1 -1 -1 -1 -1\n"
#define PLAIN "Submit|ElapsedRaw|NNodes"
#define JSON_JOB(id, submit, start, end, nodes, limit)                                                     \
	"{\"job_id\": " #id ", \"allocation_nodes\": " #nodes                                              \
	", \"steps\": [{}], \"state\": {\"current\": [\"FAILED\"]},\n \"time\": {\"submission\": " #submit \
	", \"start\": " #start ", \"end\": " #end                                                          \
	", \"limit\": {\"set\": true, \"number\": " #limit "}}}"

static const struct {
	const char *text;
	const char *jobs; /* submit@start+run/minutes, and what it asks for */
} histories[] = {
	{ HEADER FIRST SECOND, TWO_JOBS },
	{ HEADER SECOND "||||||\n" FIRST, TWO_JOBS },
	{ "\xef\xbb\xbf\r\njobid | submit|start|end|nnodes|timelimit|state|\r\n1|1000|1010|1100|2|10:00|COMPLETED|\r\n\r\n2| 1060|1100|1400|1|60|FAILED|",
	  TWO_JOBS },
	{ HEADER FIRST HEADER SECOND, TWO_JOBS " 1 repeated headers" },
	{ HEADER FIRST
	  "1.batch|1010|1010|1100|1||COMPLETED\n1.0|1010|1010|1100|1||\n1|1010|1010|1100|1||\n",
	  "-10@0+90/10 N2; 3 job steps" },
	{ HEADER FIRST
	  "3|1000|Unknown|Unknown|1|10|PENDING\n4|1000|None|1200|1|10|CANCELLED by 7\n5|1000|1200|1200|1|10|CANCELLED\n6_[1-9]|1000|1010|1100|1|10|\n7|1000|1010|1100|0|10|\n",
	  "-10@0+90/10 N2; 5 jobs that never ran" },
	{ HEADER FIRST
	  "3|900|950|Unknown|1|10|\n4|1000|1010|1010|1|10|RUNNING\n",
	  "-110@-60+150/10 N1;-10@0+90/10 N2;-10@0+90/10 N1;" },
	{ HEADER
	  "1_4|1000|1000|1000|1|UNLIMITED|\n2+1|1000|1000|1005|1|Partition_Limit|\n3|1000|1000|1700|1|10|TIMEOUT\n4|1000|1000|1001|1.50K|1-00:00:30|\n",
	  "0@0+1/0 N1;0@0+5/0 N1;0@0+600/10 N1;0@0+1/1441 N1536;" },
	{ "Submit|Eligible|Elapsed|AllocNodes|TimelimitRaw\n2024-09-08T13:05:00|Unknown|1-00:00:01|3|1500\n2024-09-08 13:00:00|2024-09-08T13:06:00|02:03|4|\n",
	  "0+86401/1500 N3;60+123/0 N4;" },
	{ "Submit|Start|End|Suspended|NNodes\n9|9|109|00:00:30|1\n",
	  "0@0+70/0 N1;" },

	{ PLAIN "|Start|End\n9||1|9|109\n", "0@0+100/0 N1;" },
	{ PLAIN "\n9|NaN|1\n9|5|1\n",
	  "0+5/0 N1; 1 jobs of unknown time or size" },

	/* Users' text. */
	{ "Submit|JobName|ElapsedRaw|NNodes|Partition|Licenses\n9|a|b||c|7|2|gpu|power:5\n",
	  "0+7/0 N2 gpu power:5; unused JobName" },
	{ "Submit|Constraints|ElapsedRaw|NNodes|SubmitLine\n9|a|4|3600|1|sbatch --wrap 'x | y || 4'\n",
	  "0+3600/0 N1 a|4;" },
	{ "Submit|Constraints|Partition|SubmitLine|ElapsedRaw|NNodes\n9|a|b|gpu|sbatch -C a|b --exclusive=user|7|1\n",
	  "0+7/0 N1 x2 gpu a|b;" },
	{ "Submit|SubmitLine|ElapsedRaw|NNodes\n9|sbatch --wrap a\nb | c\n\nd|7|2\n9||8|1\n",
	  "0+7/0 N2;0+8/0 N1;" },
	{ PLAIN "|SubmitLine\n9|7|2|sbatch --wrap a\necho b | c\n9|8|1|\"x\n",
	  "0+7/0 N2;0+8/0 N1; 1 text that continues the last field" },

	/* Through a spreadsheet or pandas. */
	{ "Jobs, May;;\n;;\nJob ID;Submit;Start;End;N Nodes;Timelimit\n1;1000;1010;1100;2,0;10\n2;1060;1100;1400;1;60\n",
	  TWO_JOBS " 1 text above the header" },
	{ ",JobID,Submit,Start,End,NNodes,Timelimit\n0,101.0,1000.0,1010.0,1100.0,2.0,0 days 00:10:00\n1,102.0,1060.0,1100.0,1400.0,1.0,0 days 01:00:00\n",
	  TWO_JOBS },
	{ "JobID\tSubmit\tStart\tEnd\tNNodes\n7.0\t1000\t1010\t1100\t2\n7.0\t1010\t1010\t1100\t2\n8.0\t1000\tNaN\tNaN\t1\n",
	  "-10@0+90/0 N2; 1 job steps 1 jobs that never ran" },
	{ "\"Submit\",\"JobName\",\"ElapsedRaw\",\"NNodes\",\"AllocTRES\"\n9,\"a \"\"b\"\",\nc\",7,2,\"cpu=8,mem=1G\"\n",
	  "0+7/0 N2 c8 m1024; unused JobName" },
	{ "submit,elapsed_raw,nnodes\n2024-09-08 13:00:00+02:00,7,1\n2024-09-08T11:01:00.000Z,7,1\n",
	  "0+7/0 N1;60+7/0 N1;" },

	/* What a job had. */
	{ PLAIN
	  "|AllocTRES|SegmentSize\n9|7|2|billing=3,cpu=8,gres/gpu:h100=4,gres/gpu=4,gres/gpumem=9,mem=1.50G|2\n9|7|1|gres/gpu:a=1,gres/gpu:b=1,mem=300|\n9|7|1|gres/gpu:a=1,gres/gpu=3|\n",
	  "0+7/0 N2 c8 m1536 g4 s2 h100 gpu:h100=4;0+7/0 N1 m300 g2 gpu:a=1,gpu:b=1;0+7/0 N1 g3 gpu=3;" },
	{ PLAIN
	  "|AllocTRES|Group\n9|10|1|gres/shard=3,license/ansys=2,energy=5000,bb/fast=9|x\n",
	  "0+10/0 N1 w500 shard=3 ansys:2; unused Group unused bb/fast" },
	{ PLAIN
	  "|NCPUS|ReqMem\n9|7|2|8|100Mc\n9|7|2|8|1Gn\n9|7|2|8|3G\n9|7|2|8|0?\n",
	  "0+7/0 N2 c8 m800;0+7/0 N2 c8 m2048;0+7/0 N2 c8 m3072;0+7/0 N2 c8;" },
	{ PLAIN
	  "|Consumed Energy Raw\n9|10|2|8000\n9|10|2|0\n9|10|2|\n9|10|2|18446744073709551614\n9|0|1|0\n",
	  "0+10/0 N2 w400;0+10/0 N2;0+10/0 N2;0+10/0 N2;0+1/0 N1;" },
	{ PLAIN "|ConsumedEnergy\n9|10|2|8.50K\n", "0+10/0 N2 w425;" },

	/* sacct --json, of one cluster and of two. */
	{ "{\"meta\": {\"jobs\": 1}, \"jobs\": [" JSON_JOB(
		  1, 1000, 1010, 1100, 2,
		  10) ", " JSON_JOB(2, 1060, 1100, 1400, 1,
				    60) "], \"errors\": []}\n",
	  TWO_JOBS },
	{ "{\"jobs\":[" JSON_JOB(
		  1, 1000, 1010, 1100, 2,
		  10) "]}{\"jobs\":[" JSON_JOB(2, 1060, 1100, 1400, 1,
					       60) "," JSON_JOB(3, 9, 0, 0, 1,
								1) "]}",
	  TWO_JOBS " 1 jobs that never ran" },

	{ "; MaxNodes: 4\n; MaxProcs: 64\n1 5.5 10 90.7 17 1e99 x 17 600 -7 1" SWF_REST
	  "2\t65 40 300 -1 -1 -1 1 3600 -1 0" SWF_REST,
	  TWO_JOBS },
	{ "1 0 -1 9 2 -1 -1 2 -1 -1 1" SWF_REST
	  "2 0 0 9 2 -1 -1 2 60 -1 3" SWF_REST
	  "3 0 0 0 2 -1 -1 2 60 -1 5" SWF_REST
	  "4 0 0 -1 2 -1 -1 2 60 -1 1" SWF_REST,
	  "0+9/0 N2; 1 jobs that never ran 1 pieces of interrupted jobs 1 jobs of unknown time or size" },
};

static const struct {
	const char *text;
	const char *error;
} faults[] = {
	{ "", "error: the file is empty" },
	{ "\n \n", "error: the file is empty" },
	{ HEADER, "there is no job to replay" },
	{ HEADER "1.batch|1|1|2|1||\n",
	  "jobs:2: error: there is no job to replay, only such lines as job steps" },
	{ FIRST, "jobs:1: error: the file has no header" },
	{ "JobID  Submit  NNodes\n----- ------ ------\n",
	  "write it with sacct --parsable2" },
	{ "JobID|Start|End|NNodes\n",
	  "jobs:1: error: the header lacks the field Submit" },
	{ "Submit|JobName|Constraints|ElapsedRaw|NNodes\n9|a|b|c|7|1\n",
	  "jobs:2: error: some text holds the delimiter, so that Constraints can" },
	{ "Submit,JobName,AllocTRES,ElapsedRaw,NNodes\n9,a,cpu=1,mem=2G,7,1\n",
	  "has 6 fields and the header 5" },
	{ "Submit|JobName|ElapsedRaw|NNodes\n9|cut\n9|b|7|1\n",
	  "jobs:2: error: the field ElapsedRaw is missing" },
	{ PLAIN "|SubmitLine\n9|7|1|a\n9|7\n",
	  "jobs:3: error: the field NNodes is missing" },
	{ "Submit,ElapsedRaw,NNodes,JobName\n9,7,1,\"a\n9,7,1,b\n",
	  "jobs:2: error: a quote is not closed" },
	{ PLAIN "\n9/8/2024 13:05:00|7|1\n",
	  "Submit is \"9/8/2024 13:05:00\"" },
	{ PLAIN "\n45548.545|7|1\n", "Submit is \"45548.545\"" },
	{ PLAIN "\n1.73E+09|7|1\n", "Submit is \"1.73E+09\"" },
	{ PLAIN "\n9|3.600|1\n", "ElapsedRaw is \"3.600\"" },
	{ PLAIN "|ReqMem\n9|7|1|lots\n", "ReqMem is \"lots\"" },
	{ "{\"jobs\": [" JSON_JOB(1, 9, 9, 9, 1, 1),
	  "jobs:2: error: the JSON is cut off" },
	{ "{\"jobs\": [{\"job_id\": 1}]}", "a job lacks time.submission" },
	{ "{\"jobs\": [\n\n{\"a\" 1}]}",
	  "jobs:3: error: the JSON has a fault" },
	{ "\nSubmit|Start|End\n",
	  "jobs:2: error: the header lacks the field NNodes" },
	{ "Submit|Start|NNodes\n", "lacks the field End" },
	{ HEADER FIRST "2|1060|1100",
	  "jobs:3: error: the field End is missing" },
	{ HEADER "1|1000|1010|1100|2|10|A|B\n",
	  "has 8 fields and the header 7" },
	{ HEADER "1|Monday|1010|1100|2|10|\n",
	  "jobs:2: error: Submit is \"Monday\"" },
	{ HEADER "1|1000|1010|1100|-2|10|\n", "NNodes is \"-2\"" },
	{ HEADER "1|1000|1010|1100|2|99999999999|\n", "Timelimit is" },
	{ HEADER FIRST "2|1700000000|1700000000|1700000001|2|10|\n",
	  "jobs:3: error: the job came more than 20 years after that of line 2" },
	{ "; x\n1 0 0 9 2\n",
	  "jobs:2: error: field 8, the requested processors, is missing" },
	{ "1 0 0 nan 2 -1 -1 2 -1 -1 1" SWF_REST,
	  "field 4, the run time, is \"nan\"" },
};

static void describe_job(char **text, const past_job_t *job)
{
	const int64_t numbers[] = {
		job->cpus,    job->megabytes, job->gpus,
		job->segment, job->watts,     job->exclusive
	};
	const char *words[] = { job->gpu_type, job->gres, job->partition,
				job->licences, job->constraints };

	xstrfmtcat(*text, "%d", (int) job->submit);
	if (job->start != NO_START)
		xstrfmtcat(*text, "@%d", (int) job->start);
	xstrfmtcat(*text, "+%d/%d N%d", (int) job->run, job->minutes,
		   job->nodes);
	for (int i = 0; i < COUNT_OF(numbers); i++) {
		if (numbers[i])
			xstrfmtcat(*text, " %c%d", "cmgswx"[i],
				   (int) numbers[i]);
	}
	for (int i = 0; i < COUNT_OF(words); i++) {
		if (words[i])
			xstrfmtcat(*text, " %s", words[i]);
	}
	xstrcat(*text, ";");
}

/* The jobs and the skipped lines, or else the error; to be xfreed. */
static char *describe(const char *input, size_t size)
{
	FILE *file = fopen(write_file("jobs", input, size), "r");
	diags_t *diags = diags_create();
	history_t *history = history_read(diags->arena, file, "jobs", diags);
	char *text = history ? NULL : xstrdup(diag_format(diags, diags->at));

	for (int i = 0; history && i < history->count; i++)
		describe_job(&text, &history->jobs[i]);
	for (int reason = 0; history && reason < SKIP_REASONS; reason++) {
		if (history->skipped[reason])
			xstrfmtcat(text, " %d %s", history->skipped[reason],
				   history_skip_name(reason));
	}
	for (int i = 0; history && i < history->unused.count; i++)
		xstrfmtcat(text, " unused %s", history->unused.at[i]);
	history_destroy(history);
	fclose(file);
	diags_destroy(diags);
	return text;
}

START_TEST(reads_a_history)
{
	char *text = describe(histories[_i].text, strlen(histories[_i].text));

	ck_assert_str_eq(text, histories[_i].jobs);
	xfree(text);
}
END_TEST

START_TEST(names_the_fault_of_a_history)
{
	char *text = describe(faults[_i].text, strlen(faults[_i].text));

	ck_assert_has(text, faults[_i].error);
	xfree(text);
}
END_TEST

START_TEST(refuses_what_is_no_text)
{
	char *text = describe("\xff\xfeJ\0o\0b\0", 8);

	ck_assert_has(text, "holds NUL bytes");
	xfree(text);
}
END_TEST

static history_t *read_text(const char *text, diags_t *diags)
{
	FILE *file = fmemopen((void *) text, strlen(text), "r");
	history_t *history = history_read(diags->arena, file, "jobs", diags);

	fclose(file);
	return history;
}

START_TEST(finds_what_shared_each_job_s_nodes)
{
	diags_t *diags = diags_create();
	history_t *history = read_text(
		"Submit|Start|End|NNodes|NodeList|AllocTRES|ConsumedEnergyRaw\n1|1|101|2|n[1-2]|cpu=8|9000\n1|51|151|1|n2|cpu=16,gres/gpu=2|9000\n1|101|201|1|n1|cpu=3|0\n1|101|201|2|n1|cpu=3|0\n",
		diags);
	const float expected[][2] = {
		{ 8, 0.5 }, { 18, 2 }, { 3, 0 }, { 0, 0 }
	};

	for (int i = 0; i < COUNT_OF(expected); i++) {
		ck_assert_float_eq(history->jobs[i].cpus_around,
				   expected[i][0]);
		ck_assert_float_eq(history->jobs[i].gpus_around,
				   expected[i][1]);
	}
	history_destroy(history);
	diags_destroy(diags);
}
END_TEST

static void read_list(history_t *history, history_part_t part, const char *text,
		      diags_t *diags)
{
	FILE *file = fmemopen((void *) text, strlen(text), "r");

	history_read_outages(history, part, file, "list", diags);
	fclose(file);
}

START_TEST(reads_events_and_reservations)
{
	diags_t *diags = diags_create();
	history_t *history = read_text(PLAIN "\n1000|7|1\n", diags);

	read_list(
		history, HAS_EVENTS,
		"NodeName|TimeStart|TimeEnd|State|Reason\n|1|Unknown||Cluster Registered TRES\nn1|900|1100|DOWN*|a|b\nn2|1200|Unknown|IDLE+POWERED_DOWN|\nn3|5|6|DRAIN|\nn4|1200|Unknown|DRAIN|\n",
		diags);
	read_list(
		history, HAS_RESERVATIONS,
		"Name|TimeStart|TimeEnd|NodeName\nfix|1500|1600|n[1-4]\nlicences|1500|1600|\n",
		diags);
	ck_assert_int_eq(diags->errors, 0);
	ck_assert_int_eq(history->outage_count, 3);
	ck_assert(history->outages[0].start == -100 &&
		  history->outages[0].end == 100 &&
		  !history->outages[0].reservation);
	ck_assert_str_eq(history->outages[1].node_list, "n4");
	ck_assert_str_eq(history->outages[2].reservation, "fix");
	read_list(history, HAS_RESERVATIONS, "Name|TimeStart|TimeEnd\n", diags);
	ck_assert_has(diag_format(diags, diags->at),
		      "list:1: error: the header lacks the field NodeName");
	history_destroy(history);
	diags_destroy(diags);
}
END_TEST

/* The watts are 1000, 5 for each CPU and 300 for each GPU, give or take 1. */
static rate_fit_t fit_with(int cpu_sizes, int gpu_sizes, int cpus_a_gpu)
{
	power_sample_t samples[120];

	for (int i = 0; i < COUNT_OF(samples); i++) {
		int gpus = i / 2 % gpu_sizes,
		    cpus = 8 + 8 * (i / 2 % cpu_sizes) + cpus_a_gpu * gpus;

		samples[i] = (power_sample_t) { { 1, cpus, gpus },
						999 + 2 * (i % 2) + 5 * cpus +
							300 * gpus,
						1 + i / 2 % 7 };
	}
	return regression_fit(samples, COUNT_OF(samples));
}

START_TEST(fits_only_the_rates_that_the_samples_show)
{
	const struct {
		rate_fit_t fit;
		double rates[RATE_TERMS];
	} cases[] = {
		{ fit_with(5, 4, 3), { 1000, 5, 300 } },
		{ fit_with(1, 4, 10), { 1040, 0, 350 } },
		{ fit_with(5, 1, 0), { 1000, 5, 0 } },
		{ fit_with(1, 1, 0), { 1040, 0, 0 } },
	};

	for (int i = 0; i < COUNT_OF(cases); i++) {
		for (int term = 0; term < RATE_TERMS; term++)
			ck_assert_double_eq_tol(cases[i].fit.rates[term],
						cases[i].rates[term], 1e-6);
	}
	ck_assert_double_eq_tol(cases[3].fit.errors[TERM_FIXED], 0.103, 0.002);
}
END_TEST

START_TEST(reads_periods)
{
	static const char *const days[] = { "1d",   "24h", "1440m",   "86400s",
					    "1440", "1-0", "24:00:00" };
	static const char *const wrong[] = { "",   "d",	 "1dd",	   "1.5d",
					     "-1", "1w", "1:2:3:4" };
	int64_t seconds;

	for (int i = 0; i < COUNT_OF(days); i++)
		ck_assert(value_period(days[i], &seconds) && seconds == 86400);
	for (int i = 0; i < COUNT_OF(wrong); i++)
		ck_assert_msg(!value_period(wrong[i], &seconds), "%s",
			      wrong[i]);
}
END_TEST

void add_history_tests(Suite *suite)
{
	TCase *tests = add_case(suite, "history");

	tcase_add_loop_test(tests, reads_a_history, 0, COUNT_OF(histories));
	tcase_add_loop_test(tests, names_the_fault_of_a_history, 0,
			    COUNT_OF(faults));
	tcase_add_test(tests, refuses_what_is_no_text);
	tcase_add_test(tests, finds_what_shared_each_job_s_nodes);
	tcase_add_test(tests, reads_events_and_reservations);
	tcase_add_test(tests, fits_only_the_rates_that_the_samples_show);
	tcase_add_test(tests, reads_periods);
}
