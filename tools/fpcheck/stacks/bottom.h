/* Tells from the code and its tables whether a stack holds all that there is of it. */
#pragma once

#include "sampled/point.h"

/* Nothing has called the code there, and whatever a walk finds beyond it is stale. */
bool bottom_is_at(struct point *point);

/* It is a runtime's call of main, or of the function of a thread. */
bool bottom_is_starter(struct modules *modules, struct point *point);

/* Its function is given to pthread_create() and called by nothing. This reads the whole module. */
bool bottom_is_thread_routine(struct modules *modules, struct point *point);

/* Innermost first. The owner frees `items`. */
struct walked_points {
	struct point **items;
	size_t count;
	size_t capacity;
};

/* `next` is the address after the last point of the plain walk, or NULL if there is none. */
bool bottom_is_reached(struct modules *modules, const struct walked_points *walk,
		       const uint64_t *next);
