CFLAGS = -O2 -g -fomit-frame-pointer

hello: hello.o greet.o
