/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "util/util.h"

#define DIGITS "0123456789"
#define PREFIXES "kMG"

/* GB or kW takes no second prefix. */
static bool takes_prefix(const char *unit)
{
	return !unit[1] || !strchr("K" PREFIXES, *unit);
}

/* The power of ten that a suffix stands for, or NONE. mW is not MW. */
static int power_of(const char *suffix, const char *unit)
{
	const char *prefix = strchr(PREFIXES, *suffix == 'K' ? 'k' : *suffix);

	if (!*suffix || !xstrcmp(suffix, unit))
		return 0;
	if (!unit || !takes_prefix(unit))
		return NONE;
	if (!strcasecmp(suffix, unit))
		return 0;
	return prefix && !strcasecmp(suffix + 1, unit)
		       ? 3 * (int) (prefix - PREFIXES + 1)
		       : NONE;
}

amount_fault_t amount_parse_exact(const char *text, const char *unit,
				  int64_t most, int64_t *exact)
{
	int whole = (int) strspn(text, DIGITS), power;
	const char *fraction = text + whole + (text[whole] == '.');
	int decimals = (int) strspn(fraction, DIGITS);
	const char *suffix = fraction + decimals;
	int64_t sum = 0;

	suffix += strspn(suffix, " ");
	if (!(whole + decimals) ||
	    (*suffix && !isalpha((unsigned char) *suffix)))
		return AMOUNT_MALFORMED;
	if ((power = power_of(suffix, unit)) == NONE)
		return AMOUNT_WRONG_UNIT;
	for (int place = -whole; place < power + 6; place++) {
		int digit = place < 0	       ? text[whole + place]
			    : place < decimals ? fraction[place]
					       : '0';

		if ((sum = 10 * sum + digit - '0') > most * EXACT_ONE)
			return AMOUNT_TOO_LARGE;
	}
	for (int place = power + 6; place < decimals; place++) {
		if (fraction[place] != '0')
			return AMOUNT_TOO_FINE;
	}
	*exact = sum;
	return AMOUNT_OK;
}

amount_fault_t amount_parse(const char *text, const char *unit, int64_t most,
			    int64_t *whole)
{
	int64_t exact = 0;
	amount_fault_t fault = amount_parse_exact(text, unit, most, &exact);

	/* In much of the world, 12.000 is twelve thousand. */
	if (!fault && strchr(text, '.') &&
	    (!unit || !strpbrk(text, "K" PREFIXES) || !takes_prefix(unit)))
		return AMOUNT_TOO_FINE;
	if (!fault && exact % EXACT_ONE)
		return AMOUNT_TOO_FINE;
	if (!fault)
		*whole = exact / EXACT_ONE;
	return fault;
}

bool amount_parse_share(const char *text, int *percent)
{
	size_t length = strlen(text), digits = strspn(text, DIGITS);
	char *number;
	int64_t value;

	if (!length || text[length - 1] != '%')
		return false;
	number = xstrndup(text, digits);
	*percent = digits + strspn(text + digits, " ") == length - 1 &&
				   !number_parse(number, 100, &value)
			   ? (int) value
			   : NONE;
	xfree(number);
	return true;
}

static amount_text_t with_point(int64_t number, int decimals)
{
	amount_text_t result;
	int64_t one = 1;
	int end;

	for (int i = 0; i < decimals; i++)
		one *= 10;
	end = snprintf(result.text, sizeof(result.text),
		       "%s%" PRId64 ".%0*" PRId64, number < 0 ? "-" : "",
		       imaxabs(number / one), decimals, imaxabs(number % one));
	while (result.text[end - 1] == '0')
		end--;
	result.text[end - (result.text[end - 1] == '.')] = '\0';
	return result;
}

amount_text_t amount_text(int64_t whole, const char *unit)
{
	amount_text_t result;
	size_t length;
	int step = 0;

	for (int64_t rest = imaxabs(whole);
	     unit && takes_prefix(unit) && rest >= 1000 && PREFIXES[step];
	     rest /= 1000)
		step++;
	result = with_point(whole, 3 * step);
	length = strlen(result.text);
	if (unit)
		snprintf(result.text + length, sizeof(result.text) - length,
			 " %.*s%s", !!step, &PREFIXES[MAX(step - 1, 0)], unit);
	return result;
}

amount_text_t amount_text_exact(int64_t exact)
{
	return with_point(exact, 6);
}

const char *amount_describe(amount_fault_t fault)
{
	switch (fault) {
	case AMOUNT_WRONG_UNIT:
		return "has a unit that does not match";
	case AMOUNT_TOO_FINE:
		return "has too many decimals";
	case AMOUNT_TOO_LARGE:
		return "is too large";
	default:
		return "is not a number";
	}
}
