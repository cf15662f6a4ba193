/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Job histories, as sacct and the archives write them and people save them. */
#include "support.h"

#include "workload/workload.h"

#define HEADER "JobID|Submit|Start|End|NNodes|Timelimit|State\n"
#define FIRST "1|1000|1010|1100|2|00:10:00|COMPLETED\n"
#define SECOND "2|1060|1100|1400|1|01:00:00|FAILED\n"
#define TWO_JOBS "0+90/10 N2;60+300/60 N1;"
#define SWF_REST " -1 -1 -1 -1 -1 -1 -1\n"

static const struct {
	const char *text;
	const char *jobs; /* submit+run/minutes, and what it asks for */
} histories[] = {
	{ HEADER FIRST SECOND, TWO_JOBS },
	{ HEADER SECOND "||||||\n" FIRST, TWO_JOBS },
	{ "\xef\xbb\xbf\r\njobid | submit|start|end|nnodes|timelimit|state|\r\n1|1000|1010|1100|2|10:00|COMPLETED|\r\n\r\n2| 1060|1100|1400|1|60|FAILED|",
	  TWO_JOBS },
	{ HEADER FIRST HEADER SECOND, TWO_JOBS " 1 repeated headers" },
	{ HEADER FIRST
	  "1.batch|1010|1010|1100|1||COMPLETED\n1.0|1010|1010|1100|1||\n",
	  "0+90/10 N2; 2 job steps" },
	{ HEADER FIRST
	  "3|1000|Unknown|Unknown|1|10|PENDING\n4|1000|None|1200|1|10|CANCELLED by 7\n5|1000|1200|1200|1|10|CANCELLED\n6_[1-9]|1000|1010|1100|1|10|\n7|1000|1010|1100|0|10|\n",
	  "0+90/10 N2; 5 jobs that never ran" },
	{ HEADER FIRST
	  "3|1000|1010|Unknown|1|10|\n4|1000|1010|1010|1|10|RUNNING\n",
	  "0+90/10 N2; 2 jobs that had not ended" },
	{ HEADER
	  "1_4|1000|1000|1000|1|UNLIMITED|\n2+1|1000|1000|1005|1|Partition_Limit|\n3|1000|1000|1700|1|10|TIMEOUT\n4|1000|1000|1001|1.50K|1-00:00:30|\n",
	  "0+1/0 N1;0+5/0 N1;0+600/10 N1;0+1/1441 N1536;" },
	{ "Submit|Eligible|Elapsed|AllocNodes|TimelimitRaw\n2024-09-08T13:05:00|Unknown|1-00:00:01|3|1500\n2024-09-08 13:00:00|2024-09-08T13:06:00|02:03|4|\n",
	  "0+86401/1500 N3;60+123/0 N4;" },
	{ "Submit|JobName|ElapsedRaw|NNodes|Partition|Licenses\n9|a|b||c|7|2|gpu|power:5\n",
	  "0+7/0 N2 gpu power:5;" },
	{ "Submit|ElapsedRaw|NNodes|AllocTRES|SegmentSize\n9|7|2|billing=3,cpu=8,gres/gpu:h100=4,gres/gpu=4,gres/gpumem=9,mem=1.50G|2\n9|7|1|gres/gpu:a=1,gres/gpu:b=1,gres/gpu=2,mem=300|\n",
	  "0+7/0 N2 c8 m1536 g4 s2 h100;0+7/0 N1 m300 g2;" },
	{ "Submit|ElapsedRaw|NNodes|ConsumedEnergyRaw\n9|10|2|8000\n9|10|2|0\n9|10|2|\n9|10|2|18446744073709551614\n9|0|1|0\n",
	  "0+10/0 N2 w400;0+10/0 N2;0+10/0 N2;0+10/0 N2;0+1/0 N1;" },
	{ "; MaxNodes: 4\n; MaxProcs: 64\n1 5.5 -1 90.7 17 -1 -1 17 600 -1 1" SWF_REST
	  "2\t65 0 300 -1 -1 -1 1 3600 -1 0" SWF_REST,
	  TWO_JOBS },
	{ "1 0 0 9 2 -1 -1 2 -1 -1 1" SWF_REST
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
	{ "\n \n", "there is no job to replay" },
	{ HEADER, "there is no job to replay" },
	{ HEADER "1.0|1|1|2|1||\n",
	  "jobs:2: error: there is no job to replay, only such lines as job steps" },
	{ FIRST, "jobs:1: error: the header lacks the field Submit" },
	{ "Submit,Start,End,NNodes\n",
	  "no header of bare fields with | between them" },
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
	  "jobs:2: error: field 6, the mean CPU time, is missing" },
	{ "1 0 0 nan 2 -1 -1 2 -1 -1 1" SWF_REST,
	  "field 4, the run time, is \"nan\"" },
};

static void describe_job(char **text, const past_job_t *job)
{
	const int64_t numbers[] = { job->cpus, job->megabytes, job->gpus,
				    job->segment, job->watts };
	const char *words[] = { job->gpu_type, job->partition, job->licences };

	xstrfmtcat(*text, "%d+%d/%d N%d", (int) job->submit, (int) job->run,
		   job->minutes, job->nodes);
	for (int i = 0; i < COUNT_OF(numbers); i++) {
		if (numbers[i])
			xstrfmtcat(*text, " %c%d", "cmgsw"[i],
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
	const history_t *history =
		history_read(diags->arena, file, "jobs", diags);
	char *text = history ? NULL : xstrdup(diag_format(diags, diags->at));

	for (int i = 0; history && i < history->count; i++)
		describe_job(&text, &history->jobs[i]);
	for (int reason = 0; history && reason < SKIP_REASONS; reason++) {
		if (history->skipped[reason])
			xstrfmtcat(text, " %d %s", history->skipped[reason],
				   history_skip_name(reason));
	}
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
	tcase_add_test(tests, reads_periods);
}
