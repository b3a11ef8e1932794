# Builds a C program with clang as the front end and dagsel as the back end.
#
#     make                                            with dagsel on the path
#     make DAGSEL=../../target/release/dagsel         with the one in this checkout

CLANG ?= clang
DAGSEL ?= dagsel
CFLAGS ?= -O2 -g -Wall
OBJECTS = main.o sieve.o

primes: $(OBJECTS)
	$(CC) $(LDFLAGS) $^ -o $@

# Without this, make would compile each .c file by its own rule.
%.o: %.c

%.bc: %.c sieve.h
	$(CLANG) $(CFLAGS) -fPIE -c -emit-llvm $< -o $@

%.o: %.bc
	$(DAGSEL) -relocation-model=pic -filetype=obj $< -o $@

clean:
	$(RM) primes $(OBJECTS)

.PHONY: clean
