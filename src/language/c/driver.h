/* Put before the student's file. Runs the one case that the file in GRADER_CALL names, and writes there what became of it.
 *
 * The C library is declared under names of our own, since its headers would take names from the program.
 */
#pragma GCC diagnostic ignored "-Wunused-function"
/* Only a function called `main` is excused from these. */
#pragma GCC diagnostic ignored "-Wreturn-type"
#pragma GCC diagnostic ignored "-Wmissing-declarations"

extern char *grader_getenv(const char *) __asm__("getenv");
extern void *grader_fopen(const char *, const char *) __asm__("fopen");
extern int grader_fscanf(void *, const char *, ...) __asm__("fscanf");
extern int grader_fprintf(void *, const char *, ...) __asm__("fprintf");
extern int grader_fclose(void *) __asm__("fclose");
extern void grader_exit(int) __asm__("exit");

#ifdef __cplusplus
static void grader_tell_exception(void *file);
#endif

static void grader_try(const char *name, void (*lines)(void)) {
    static char wanted[64];
    const char *path = grader_getenv("GRADER_CALL");
    void *file;
    int at;
    if (!wanted[0]) {
        file = grader_fopen(path, "r");
        if (!file || grader_fscanf(file, "{\"case\":\"%63[^\"]", wanted) != 1 || grader_fclose(file)) grader_exit(1);
    }
    for (at = 0; name[at]; at++) {
        if (name[at] != wanted[at]) return;
    }
#ifdef __cplusplus
    try {
        lines();
    } catch (...) {
        grader_tell_exception(grader_fopen(path, "w"));
        throw;
    }
#else
    lines();
#endif
    file = grader_fopen(path, "w");
    grader_fprintf(file, "{\"returned\":null}");
    grader_fclose(file);
    grader_exit(0);
}

#define main grader_students_main
