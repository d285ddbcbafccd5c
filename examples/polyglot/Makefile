# One program in four languages: Go calls Rust, which calls C++, which calls C.
# Nothing here asks for frames. Build it with `fpenv make`.
CFLAGS = -O2 -fPIC
CXXFLAGS = -O2 -fPIC
RUST_LIBRARY = rust/target/release/libmiddle.a

all: service libnative.so

service: libnative.a $(RUST_LIBRARY) go/main.go
	cd go && go build -o ../service

libnative.a: print.o count.o
	$(AR) rcs $@ $^

libnative.so: print.o count.o
	$(CXX) -shared -o $@ $^

# Cargo knows when there is work to do.
$(RUST_LIBRARY): FORCE
	cd rust && cargo build --release --quiet

# The caches stay: Cargo's, Go's and any compiler's.
clean:
	$(RM) service libnative.a libnative.so *.o

.PHONY: all clean FORCE
