/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Text and JSON that stay plain whatever names users have chosen. */
#ifndef STRATA_CLI_OUTPUT_H
#define STRATA_CLI_OUTPUT_H

#include <json.h>

#include "config/diag.h"

#define RED "31"
#define GREEN "32"
#define YELLOW "33"
#define BOLD "1"

/* Valid UTF-8, with ? for each character that could steer a terminal. */
const char *plain(arena_t *arena, const char *text);

/* In that colour if the output is a terminal. The text must be plain. */
const char *painted(arena_t *arena, const char *colour, const char *text);

const char *time_text(arena_t *arena, time_t time);

/* Writes a message to stderr, and returns status. */
int fail(int status, const char *format, ...) PRINTF(2, 3);

void print_diags(diags_t *diags, FILE *stream);

/* An object that has the version of the JSON format. */
json_object *report_create(void);

/* Prints the report and frees it. */
void report_print(json_object *report);

/* NULL text and an UNLIMITED number are written as null. */
void put_text(json_object *object, const char *key, const char *text);
void put_number(json_object *object, const char *key, int64_t number);
void put_flag(json_object *object, const char *key, bool flag);

/* To six places; null unless it is known. */
void put_real(json_object *object, const char *key, double number, bool known);

/* A time of 0 is written as null. */
void put_time(json_object *object, const char *key, time_t time);

/* These return the new member. */
json_object *put_list(json_object *object, const char *key);
json_object *put_object(json_object *object, const char *key);
json_object *append_object(json_object *list);

#endif
