package main

/*
#cgo LDFLAGS: -L${SRCDIR}/../rust/target/release -lmiddle ${SRCDIR}/../libnative.a
#include <stdio.h>

int count_twice(int last);

int count_and_flush(int last)
{
	int printed = count_twice(last);

	return fflush(stdout) == 0 ? printed : 0;
}
*/
import "C"

import "fmt"

func main() {
	fmt.Println(C.count_and_flush(2), "lines")
}
