/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/common/common.h"

#include <wchar.h>
#include <wctype.h>

#define JSON_VERSION 1

static bool turns_text_around(wchar_t c)
{
	return (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

const char *plain(arena_t *arena, const char *text)
{
	char *copy = arena_strdup(arena, text ? text : ""), *end = copy;
	const char *limit = copy + strlen(copy);

	for (const char *at = copy; at < limit;) {
		mbstate_t state = { 0 };
		wchar_t c;
		size_t length = mbrtowc(&c, at, limit - at, &state);
		bool valid = length <= (size_t) (limit - at);

		if (valid && iswprint(c) && !turns_text_around(c))
			end = (char *) memmove(end, at, length) + length;
		else
			*end++ = '?';
		at += valid ? length : 1;
	}
	*end = '\0';
	return copy;
}

const char *painted(arena_t *arena, const char *colour, const char *text)
{
	if (!isatty(STDOUT_FILENO) || getenv("NO_COLOR"))
		return text;
	return arena_printf(arena, "\033[%sm%s\033[0m", colour, text);
}

const char *time_text(arena_t *arena, time_t time)
{
	char text[32] = "";
	struct tm parts;

	if (localtime_r(&time, &parts))
		strftime(text, sizeof(text), "%Y-%m-%dT%H:%M:%S", &parts);
	return arena_strdup(arena, text);
}

int fail(int status, const char *format, ...)
{
	arena_t *arena = arena_create();
	va_list arguments;
	char text[1024];

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	fprintf(stderr, "strata: %s\n", plain(arena, text));
	arena_destroy(arena);
	return status;
}

void print_diags(diags_t *diags, FILE *stream)
{
	FOR_EACH (const diag_t, diag, diags->at, diags->count) {
		const char *line =
			plain(diags->arena, diag_format(diags, diag));

		if (stream == stdout && !diag->is_note)
			line = painted(diags->arena,
				       diag->is_error ? RED : YELLOW, line);
		fprintf(stream, "%s\n", line);
	}
}

json_object *report_create(void)
{
	json_object *report = json_object_new_object();

	put_number(report, "version", JSON_VERSION);
	return report;
}

void report_print(json_object *report)
{
	puts(json_object_to_json_string_ext(
		report, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED |
				JSON_C_TO_STRING_NOSLASHESCAPE));
	json_object_put(report);
}

static json_object *put(json_object *object, const char *key,
			json_object *value)
{
	json_object_object_add(object, key, value);
	return value;
}

void put_text(json_object *object, const char *key, const char *text)
{
	arena_t *arena = arena_create();

	put(object, key,
	    text ? json_object_new_string(plain(arena, text)) : NULL);
	arena_destroy(arena);
}

void put_number(json_object *object, const char *key, int64_t number)
{
	put(object, key,
	    number == UNLIMITED ? NULL : json_object_new_int64(number));
}

void put_known(json_object *object, const char *key, int64_t number)
{
	put_number(object, key, number == NONE ? UNLIMITED : number);
}

void put_real(json_object *object, const char *key, double number, bool known)
{
	char text[32];

	snprintf(text, sizeof(text), "%.6f", number);
	put(object, key, known ? json_object_new_double_s(number, text) : NULL);
}

void put_flag(json_object *object, const char *key, bool flag)
{
	put(object, key, json_object_new_boolean(flag));
}

void put_time(json_object *object, const char *key, time_t time)
{
	put_number(object, key, time ? time : UNLIMITED);
}

json_object *put_list(json_object *object, const char *key)
{
	return put(object, key, json_object_new_array());
}

json_object *put_object(json_object *object, const char *key)
{
	return put(object, key, json_object_new_object());
}

json_object *append_object(json_object *list)
{
	json_object *object = json_object_new_object();

	json_object_array_add(list, object);
	return object;
}
