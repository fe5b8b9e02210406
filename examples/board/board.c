// Runs the calls that `phi-run export` wrote, and writes their outputs beside them. Plain C99, with no JSON library.
//
//   cc -std=c99 -O2 board.c -o board && ./board DIR && phi-run judge DIR
//
// It has add, mv, relu, scale and nonzero in float32, on a little-endian machine. To add a kernel, write its function
// and list it in KERNELS. docs/export.md describes the files.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RANK = 9, MAX_LINE = 1 << 20, MAX_PATH = 1024, MAX_ARRAYS = 8 };

typedef struct {
  int rank;
  int64_t shape[MAX_RANK], size;
  void* data;
  char path[MAX_PATH];
} Array;

static const char* folder;
static char line[MAX_LINE];  // The present call.
static Array arrays[MAX_ARRAYS];
static int array_count;

static void die(const char* what, const char* name) {
  fprintf(stderr, "board: %s %s\n", what, name);
  exit(2);
}

// ---- The manifest. Each key that a board needs is the first of its name in the line.

// The text after "key":, or NULL if the key is not there or is null.
static const char* find(const char* from, const char* key) {
  char quoted[128];
  snprintf(quoted, sizeof quoted, "\"%s\":", key);
  const char* at = strstr(from, quoted);
  return at && strncmp(at + strlen(quoted), "null", 4) ? at + strlen(quoted) : NULL;
}

static const char* need(const char* from, const char* key) {
  const char* at = find(from, key);
  if (!at) die("the manifest lacks", key);
  return at;
}

static int is(const char* key, const char* text) {
  const char* at = find(line, key);
  return at && !strncmp(at + 1, text, strlen(text)) && at[1 + strlen(text)] == '"';
}

// Infinity and NaN are the strings "inf", "-inf" and "nan".
static double number(const char* key) {
  const char* at = need(line, key);
  return strtod(at + (*at == '"'), NULL);
}

static int flag(const char* key) { return *need(line, key) == 't'; }

static void path_of(const char* from, const char* key, char* path) {
  const char* at = need(from, key) + 1;
  int length = (int)strcspn(at, "\"");
  const char* up = strstr(at, "..");
  if (up && up < at + length) die("a path leads out of", folder);
  if (snprintf(path, MAX_PATH, "%s/%.*s", folder, length, at) >= MAX_PATH) die("a path is too long in", folder);
}

// ---- The files. On a board without any, these are the functions to replace.

static void write_file(const char* path, const void* data, size_t bytes) {
  FILE* file = fopen(path, "wb");
  if (!file || fwrite(data, 1, bytes, file) != bytes || fclose(file)) die("cannot write", path);
}

// An extent of -1 is the kernel's to find, and `most` is the room for it.
static Array* allocate(const char* key, size_t element, int64_t most) {
  if (array_count == MAX_ARRAYS) die("too many arrays at", key);
  Array* array = &arrays[array_count++];
  const char* entry = need(line, key);
  path_of(entry, "file", array->path);
  array->rank = 0, array->size = 1;
  for (const char* at = need(entry, "shape") + 1; *at != ']'; at += *at == ',') {
    char* end;
    int64_t extent = strtoll(at, &end, 10);
    if (end == at || array->rank == MAX_RANK) die("cannot read the shape of", key);
    array->size *= array->shape[array->rank++] = extent < 0 ? most : extent;
    at = end;
  }
  if (!(array->data = malloc(array->size * element + 1))) die("no memory for", key);
  // So that an element which the kernel forgets is a NaN, and the judge says that it was never written.
  memset(array->data, 0xFF, array->size * element);
  return array;
}

static Array* input(const char* key) {
  Array* array = allocate(key, sizeof(float), 0);
  FILE* file = fopen(array->path, "rb");
  if (!file || fread(array->data, sizeof(float), array->size, file) != (size_t)array->size)
    die("cannot read", array->path);
  fclose(file);
  return array;
}

static Array* output(const char* key) { return allocate(key, sizeof(float), 0); }

// A kernel returns NULL, or the text of its status file.
static const char* save(const Array* array) {
  write_file(array->path, array->data, array->size * sizeof(float));
  return NULL;
}

// ---- The kernels.

// The element of `from` that broadcasts to element `at` of `to`. The lower rank starts at `axis`; -1 aligns the ends.
static float broadcast(const Array* from, const Array* to, int axis, int64_t at) {
  int first = axis < 0 || from->rank == to->rank ? to->rank - from->rank : axis;
  int64_t index = 0, stride = 1;
  for (int d = to->rank - 1; d >= first; at /= to->shape[d--]) {
    int64_t extent = d - first < from->rank ? from->shape[d - first] : 1;
    index += at % extent * stride;
    stride *= extent;
  }
  return ((const float*)from->data)[index];
}

static const char* add(void) {
  Array *x = input("in.x"), *y = input("in.y"), *out = output("out.out");
  int axis = (int)number("attr.axis");
  for (int64_t i = 0; i < out->size; i++)
    ((float*)out->data)[i] = broadcast(x, out, axis, i) + broadcast(y, out, axis, i);
  return save(out);
}

static const char* mv(void) {
  Array *x = input("in.x"), *vec = input("in.vec"), *out = output("out.out");
  const float *a = x->data, *v = vec->data;
  int64_t rows = x->shape[0], columns = x->shape[1];
  for (int64_t i = 0; i < rows; i++) {
    double sum = 0;
    for (int64_t j = 0; j < columns; j++) sum += (double)a[i * columns + j] * v[j];
    ((float*)out->data)[i] = (float)sum;
  }
  return save(out);
}

static const char* relu(void) {
  Array *x = input("in.x"), *out = output("out.out");
  const float* a = x->data;
  for (int64_t i = 0; i < out->size; i++) ((float*)out->data)[i] = a[i] < 0 ? 0 : a[i];
  return save(out);
}

static const char* scale(void) {
  if (!flag("attr.bias_after_scale")) return "unsupported this board adds the bias last";
  Array *x = input("in.x"), *out = output("out.out");
  float factor = (float)number("attr.scale"), bias = (float)number("attr.bias");
  for (int64_t i = 0; i < out->size; i++) ((float*)out->data)[i] = ((const float*)x->data)[i] * factor + bias;
  return save(out);
}

// The size of the file tells the judge how many rows were found.
static const char* nonzero(void) {
  Array* x = input("in.condition");
  Array* out = allocate("out.out", sizeof(int64_t), x->size);
  int64_t* row = out->data;
  for (int64_t i = 0; i < x->size; i++) {
    if (((const float*)x->data)[i] == 0) continue;
    for (int64_t axis = x->rank - 1, rest = i; axis >= 0; rest /= x->shape[axis--]) row[axis] = rest % x->shape[axis];
    row += x->rank;
  }
  write_file(out->path, out->data, (char*)row - (char*)out->data);
  return NULL;
}

static const struct {
  const char *name, *dtype;
  const char* (*run)(void);
} KERNELS[] = {
    {"add", "float32", add},     {"mv", "float32", mv},           {"relu", "float32", relu},
    {"scale", "float32", scale}, {"nonzero", "float32", nonzero},
};

// ---- The driver.

// What an earlier run wrote for this call must not be judged in place of what this one fails to write.
static void forget(void) {
  char path[MAX_PATH];
  path_of(line, "status", path);
  remove(path);
  for (const char* at = line; (at = strstr(at, "\"file\":")); at++) {
    path_of(at, "file", path);
    if (!strcmp(path + strlen(path) - 4, ".out")) remove(path);
  }
}

// Whether the board has the kernel.
static int run_call(void) {
  char path[MAX_PATH];
  forget();
  for (size_t k = 0; k < sizeof KERNELS / sizeof *KERNELS; k++) {
    if (!is("kernel", KERNELS[k].name) || !is("dtype", KERNELS[k].dtype)) continue;
    const char* status = KERNELS[k].run();
    path_of(line, "status", path);
    if (status) write_file(path, status, strlen(status));
    while (array_count) free(arrays[--array_count].data);
    return 1;
  }
  path_of(line, "absent", path);
  write_file(path, "", 0);
  return 0;
}

int main(int argc, char** argv) {
  char path[MAX_PATH];
  long calls = 0, ran = 0;
  if (argc != 2) die("usage:", "board DIR");
  snprintf(path, sizeof path, "%s/manifest.json", folder = argv[1]);
  FILE* manifest = fopen(path, "r");
  if (!manifest || !fgets(line, sizeof line, manifest)) die("cannot read", path);
  if (!is("format", "phi-run-export") || number("version") != 1) die("this program reads only version 1, not", path);
  long count = (long)number("count");
  for (; fgets(line, sizeof line, manifest) && line[0] == '{'; calls++) {
    if (!strchr(line, '\n')) die("a line is too long or cut off in", path);
    ran += run_call();
  }
  fclose(manifest);
  if (calls != count) die("calls are missing from", path);
  printf("ran %ld of %ld calls\n", ran, calls);
  return 0;
}
