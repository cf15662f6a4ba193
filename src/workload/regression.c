/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "workload/workload.h"

#include <math.h>

/* Of a term's own sum of squares. With less left, the others determine it. */
#define SINGULAR 1e-9

/* The normal equations, with the watts as a last term. */
typedef struct {
	double at[RATE_TERMS + 1][RATE_TERMS + 1];

	/* So many of equal weight would tell as much, after Kish. */
	double samples;
} moments_t;

static moments_t sum_moments(const power_sample_t *samples, int count)
{
	moments_t moments = { 0 };
	double squares = 0;

	FOR_EACH (const power_sample_t, sample, samples, count) {
		double terms[RATE_TERMS + 1] = { [RATE_TERMS] = sample->watts };

		memcpy(terms, sample->use, sizeof(sample->use));
		for (int i = 0; i <= RATE_TERMS; i++) {
			for (int j = 0; j <= RATE_TERMS; j++)
				moments.at[i][j] +=
					sample->weight * terms[i] * terms[j];
		}
		squares += sample->weight * sample->weight;
	}
	moments.samples = moments.at[TERM_FIXED][TERM_FIXED] *
			  moments.at[TERM_FIXED][TERM_FIXED] / squares;
	return moments;
}

/*
 * The sweep operator: the term's row becomes that of the inverse, and its rate.
 */
static void sweep_term(moments_t *moments, int term)
{
	double pivot = moments->at[term][term];

	for (int j = 0; j <= RATE_TERMS; j++)
		moments->at[term][j] /= pivot;
	for (int i = 0; i <= RATE_TERMS; i++) {
		double factor = moments->at[i][term];

		for (int j = 0; i != term && j <= RATE_TERMS; j++)
			moments->at[i][j] -= factor * moments->at[term][j];
		moments->at[i][term] = (i == term ? 1 : -factor) / pivot;
	}
}

/* Returns whether each of the terms is clearly above 0. They are bits. */
static bool fit_terms(const moments_t *all, unsigned terms, rate_fit_t *fit)
{
	moments_t swept = *all;
	double freedom = all->samples - __builtin_popcount(terms);
	bool is_clear = freedom >= 1;

	*fit = (rate_fit_t) { 0 };
	for (int i = 0; i < RATE_TERMS; i++) {
		if (!(terms >> i & 1))
			continue;
		if (swept.at[i][i] <= SINGULAR * all->at[i][i])
			return false;
		sweep_term(&swept, i);
	}
	for (int i = 0; i < RATE_TERMS; i++) {
		if (!(terms >> i & 1))
			continue;
		fit->rates[i] = swept.at[i][RATE_TERMS];
		fit->errors[i] = sqrt(MAX(swept.at[RATE_TERMS][RATE_TERMS], 0) /
				      MAX(freedom, 1) * swept.at[i][i]);
		is_clear &= fit->rates[i] > 2 * fit->errors[i] + sqrt(SINGULAR);
	}
	return is_clear;
}

/* A GPU draws far more than a CPU, so its term is the one to keep. */
rate_fit_t regression_fit(const power_sample_t *samples, int count)
{
	static const unsigned choices[] = { 1 << TERM_CPU | 1 << TERM_GPU,
					    1 << TERM_GPU, 1 << TERM_CPU, 0 };
	moments_t moments = sum_moments(samples, count);
	rate_fit_t fit;

	for (int i = 0; i < COUNT_OF(choices); i++) {
		if (fit_terms(&moments, choices[i] | 1 << TERM_FIXED, &fit))
			break;
	}
	return fit;
}
