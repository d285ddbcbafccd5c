/* Whether a profiler that reads unwind tables can get through the assembly that breaks stacks. */
#pragma once

#include "report/advice.h"

/* Adds one note if some of the rulings are about assembly. */
void table_advice_add(struct strlist *notes, const struct ruling_list *rulings,
		      const struct image *image);
