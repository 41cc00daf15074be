// Runs in examples/. With the argument `leak` it only forgets to free, which must be noticed.

#include <builtins_c.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LIST(...) ((const char *[]){__VA_ARGS__, NULL})
#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(call) CHECK((call) == BUILTINS_OK)
#define FAILS(call, status, words) CHECK((call) == BUILTINS_##status && strstr(builtins_last_error(), words))

static void check(int condition, const char *text, int line) {
  if (!condition) {
    fprintf(stderr, "line %d: %s\nthe last error: %s\n", line, text, builtins_last_error());
    exit(EXIT_FAILURE);
  }
}

static builtins_library *library;
static char module[1 << 16];
static size_t module_size;

static void folding(void) {
  builtins_overload *overload;
  builtins_value values[2] = {{{0x41400000, 0xbf000000}}};
  OK(builtins_overload_find(library, "frexp", LIST("float2"), &overload));
  CHECK(!strcmp(builtins_overload_result_type(overload, 1), "int2") && !builtins_overload_result_type(overload, 2));
  OK(builtins_fold(overload, values, 1, values, 2));
  CHECK(values[0].lanes[0] == 0x3f400000 && values[0].lanes[1] == 0xbf000000 && values[1].lanes[0] == 4);

  FAILS(builtins_fold(overload, values, 2, values, 2), BAD_ARGUMENT, "1 arguments and 2 results");
  FAILS(builtins_fold(NULL, values, 1, values, 2), BAD_ARGUMENT, "overload is NULL");
  FAILS(builtins_fold(overload, NULL, 1, values, 2), BAD_ARGUMENT, "arguments is NULL");
  FAILS(builtins_fold(overload, values, 1, NULL, 2), BAD_ARGUMENT, "results is NULL");
  values[0].lanes[1] = 1ull << 32;
  FAILS(builtins_fold(overload, values, 1, values, 2), BAD_ARGUMENT, "more bits");
  builtins_overload_free(overload);

  FAILS(builtins_overload_find(library, "fmim", LIST("float", "float"), &overload), BAD_INPUT, "fmin");
  CHECK(overload == NULL);
  FAILS(builtins_overload_find(library, "fmin", NULL, &overload), BAD_INPUT, "fmin");
  FAILS(builtins_overload_find(library, "fmin", LIST("float5"), &overload), BAD_ARGUMENT, "float5");
  FAILS(builtins_overload_find(library, "\xff", NULL, &overload), BAD_ARGUMENT, "not UTF-8");
  FAILS(builtins_overload_find(library, NULL, NULL, &overload), BAD_ARGUMENT, "name is NULL");
  FAILS(builtins_overload_find(NULL, "fmin", NULL, &overload), BAD_ARGUMENT, "library is NULL");
  FAILS(builtins_overload_find(library, "fmin", NULL, NULL), BAD_ARGUMENT, "is NULL");
}

static void linking(void) {
  builtins_output *output;
  OK(builtins_link(library, module, module_size, NULL, &output));
  CHECK(output->file_count == 1 && *(const uint32_t *)output->files[0].data == 0x07230203);
  CHECK(strstr(output->report, "supplied    _Z7bi_med3fff") && output->unresolved_count == 0);
  builtins_output_free(output);
  OK(builtins_link(library, module, module_size, LIST("--prefix", "other_"), &output));
  CHECK(output->unresolved_count == 1);
  builtins_output_free(output);

  FAILS(builtins_link(library, module, module_size - 1, NULL, &output), BAD_INPUT, "SPIR-V");
  FAILS(builtins_link(library, module + 1, 0, NULL, &output), BAD_INPUT, "SPIR-V");
  FAILS(builtins_link(library, module, (size_t)-1, NULL, &output), BAD_ARGUMENT, "MiB");
  FAILS(builtins_link(library, NULL, 20, NULL, &output), BAD_ARGUMENT, "module is NULL");
  FAILS(builtins_link(NULL, module, module_size, NULL, &output), BAD_ARGUMENT, "library is NULL");
  FAILS(builtins_link(library, module, module_size, LIST("--help"), &output), BAD_ARGUMENT, "--help");
  CHECK(output == NULL);
}

static void users_definitions(void) {
  builtins_library *from_file, *both;
  OK(builtins_library_new(LIST("own-builtin/src/defs.rs"), &from_file));
  const char *source = "\xef\xbb\xbf#[builtin]\r\npub fn twice(x: u8) -> u8 { x + x }";
  OK(builtins_library_with_source(from_file, "text.rs", source, &both));
  builtins_library_free(from_file);
  CHECK(!*builtins_library_warnings(both));

  builtins_output *output;
  builtins_overload *twice;
  FAILS(builtins_generate(both, LIST("--target", "metal"), &output), BAD_ARGUMENT, "metal");
  FAILS(builtins_generate(NULL, NULL, &output), BAD_ARGUMENT, "library is NULL");
  OK(builtins_generate(both, LIST("--target=glsl", "--only", "user"), &output));
  OK(builtins_overload_find(both, "twice", LIST("uchar"), &twice));
  builtins_library_free(both);

  const char *glsl = "";
  for (size_t at = 0; at < output->file_count; at++)
    if (!strcmp(output->files[at].path, "glsl/builtins.glsl")) glsl = output->files[at].data;
  CHECK(strstr(glsl, "bi_dead_zone") && strstr(glsl, "bi_twice"));
  builtins_value value = {{200}};
  OK(builtins_fold(twice, &value, 1, &value, 1));
  CHECK(value.lanes[0] == 144);
  builtins_output_free(output);
  builtins_overload_free(twice);

  FAILS(builtins_library_with_source(library, "bad.rs", "#[builtin] fn f(x: u8) -> u8 { y }", &both), BAD_INPUT, "bad.rs:1");
  FAILS(builtins_library_with_source(library, "bad.rs", NULL, &both), BAD_ARGUMENT, "source is NULL");
  FAILS(builtins_library_with_source(NULL, "bad.rs", "", &both), BAD_ARGUMENT, "base is NULL");
  FAILS(builtins_library_new(LIST("missing.rs"), &both), BAD_INPUT, "missing.rs");
  FAILS(builtins_library_new(NULL, NULL), BAD_ARGUMENT, "is NULL");
}

// Each thread expects its own messages, whatever the others are failing at.
static void *everything(void *unused) {
  CHECK(!*builtins_last_error());
  for (int round = 0; round < 3; round++) {
    folding();
    linking();
  }
  users_definitions();
  return unused;
}

static void *forget(void *unused) {
  builtins_overload *overload;
  OK(builtins_overload_find(library, "fabs", LIST("float"), &overload));
  return unused;
}

int main(int argc, char **argv) {
  FILE *file = fopen("c-api/kernel.spv", "rb");
  CHECK(argc == 2 && file && (module_size = fread(module, 1, sizeof module, file)) && !fclose(file));
  CHECK(builtins_interface_version() == BUILTINS_INTERFACE_VERSION);
  OK(builtins_library_new(NULL, &library));

  pthread_t threads[4];
  for (int at = 0; at < 4; at++) CHECK(!pthread_create(&threads[at], NULL, strcmp(argv[1], "leak") ? everything : forget, NULL));
  for (int at = 0; at < 4; at++) CHECK(!pthread_join(threads[at], NULL));

  builtins_library_free(library);
  builtins_library_free(NULL);
  builtins_overload_free(NULL);
  builtins_output_free(NULL);
  CHECK(!builtins_overload_result_type(NULL, 0) && !*builtins_library_warnings(NULL));
  puts(builtins_version());
  return EXIT_SUCCESS;
}
