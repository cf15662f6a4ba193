/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tries the search again inside single layers, and keeps what is as tight. */
#ifndef STRATA_PLACE_PREFER_H
#define STRATA_PLACE_PREFER_H

#include "place/placing.h"

/* Moves search.best inside its MODE_1 layers, and to fewer MODE_2 layers. */
void prefer_layers(placing_t *placing);

#endif
