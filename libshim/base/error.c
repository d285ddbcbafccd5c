#include "base/error.h"

#include <stdarg.h>
#include <stdlib.h>

#include "base/text.h"

void error_set(struct error *error, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *message = text_vformat(format, arguments);
	va_end(arguments);
	free(error->message);
	error->message = message;
}

void error_clear(struct error *error)
{
	free(error->message);
	error->message = NULL;
}
