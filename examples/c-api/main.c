// What a compiler does with the C interface: it folds a constant, and links a kernel.

#include <builtins_c.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(int condition, const char *problem) {
  if (!condition) {
    fprintf(stderr, "error: %s\n", problem);
    exit(EXIT_FAILURE);
  }
}

static void check(builtins_status status) {
  require(status == BUILTINS_OK, builtins_last_error());
}

static builtins_value of_float(float x) {
  uint32_t bits;
  memcpy(&bits, &x, sizeof bits);
  return (builtins_value){{bits}};
}

// Look an overload up once, and keep it for every call that the compiler folds.
static void fold(const builtins_library *library) {
  builtins_overload *overload;
  check(builtins_overload_find(library, "fmin", (const char *[]){"float", "float", NULL}, &overload));

  builtins_value zeros[] = {of_float(0.0f), of_float(-0.0f)}, lower;
  check(builtins_fold(overload, zeros, 2, &lower, 1));
  printf("fmin(0, -0) is the %s 0x%08x\n", builtins_overload_result_type(overload, 0), (unsigned)lower.lanes[0]);
  require(lower.lanes[0] == zeros[1].lanes[0], "-0 is below +0");
  builtins_overload_free(overload);
}

static void link_kernel(const builtins_library *library, const char *from, const char *to) {
  static char module[1 << 16];
  FILE *file = fopen(from, "rb");
  require(file != NULL, "cannot read the module");
  size_t size = fread(module, 1, sizeof module, file);
  require(feof(file), "this example reads only small modules");
  fclose(file);

  builtins_output *linked;
  check(builtins_link(library, module, size, (const char *[]){"--reproducible", NULL}, &linked));
  fputs(linked->report, stdout);
  require(linked->unresolved_count == 0, "an import is unresolved");

  file = fopen(to, "wb");
  require(file && fwrite(linked->files[0].data, linked->files[0].size, 1, file) && !fclose(file), "cannot write");
  builtins_output_free(linked);
}

int main(int argc, char **argv) {
  require(argc == 3, "usage: example IN.spv OUT.spv");
  require(builtins_interface_version() >= BUILTINS_INTERFACE_VERSION, "the library is older than its header");

  builtins_library *library;
  check(builtins_library_new(NULL, &library));
  fold(library);
  link_kernel(library, argv[1], argv[2]);
  builtins_library_free(library);
  return EXIT_SUCCESS;
}
