// Times the calls that a compiler makes, and prints a row of Markdown for each.

#include <builtins_c.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 101 };

static builtins_library *library;
static builtins_overload *fmin_of_floats;
static char module[1 << 16];
static size_t module_size;

static void check(builtins_status status) {
  if (status != BUILTINS_OK) {
    fprintf(stderr, "error: %s\n", builtins_last_error());
    exit(EXIT_FAILURE);
  }
}

static void load(void) {
  builtins_library_free(library);
  check(builtins_library_new(NULL, &library));
}

static void link_one_builtin(void) {
  builtins_output *linked;
  check(builtins_link(library, module, module_size, NULL, &linked));
  builtins_output_free(linked);
}

static void find(void) {
  builtins_overload_free(fmin_of_floats);
  check(builtins_overload_find(library, "fmin", (const char *[]){"float", "float", NULL}, &fmin_of_floats));
}

static void fold(void) {
  static builtins_value arguments[2], result;
  arguments[0].lanes[0] = (uint32_t)(arguments[0].lanes[0] + 0x9e3779b9);
  check(builtins_fold(fmin_of_floats, arguments, 2, &result, 1));
}

static double microseconds(void (*call)(void), int times) {
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  for (int done = 0; done < times; done++) call();
  clock_gettime(CLOCK_MONOTONIC, &end);
  return ((end.tv_sec - start.tv_sec) * 1e6 + (end.tv_nsec - start.tv_nsec) / 1e3) / times;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void row(const char *name, void (*call)(void), int times, const char *target) {
  double first = microseconds(call, 1), later[ROUNDS];
  for (int round = 0; round < ROUNDS; round++) later[round] = microseconds(call, times);
  qsort(later, ROUNDS, sizeof *later, ascending);
  printf("| %s | %.1f | %.2f | %s |\n", name, first, later[ROUNDS / 2], target);
}

int main(int argc, char **argv) {
  FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
  if (!file) return EXIT_FAILURE;
  module_size = fread(module, 1, sizeof module, file);
  row("Load the library", load, 1, "");
  row("Link one builtin", link_one_builtin, 1, "2000");
  row("Find `fmin` of floats", find, 1, "");
  row("Fold with it", fold, 10000, "1");
}
