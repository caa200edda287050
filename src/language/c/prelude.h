/* Put before each file of a C or C++ program. It gives memory that the program never set one fixed value.
 *
 * The linker's --wrap sends the program's calls here. This file includes no header, so that it takes no name from the
 * program, and it is valid under every standard.
 */
#pragma GCC system_header

#ifdef __cplusplus
extern "C" {
#endif

#define __GRADER_SHARED __attribute__((__weak__, __used__))

/* Only the start of a block is filled: a program may ask for far more memory than it goes on to use. */
#define __GRADER_FILLED(__allocate) \
    void *__real_##__allocate(__SIZE_TYPE__); \
    __GRADER_SHARED void *__wrap_##__allocate(__SIZE_TYPE__ __size) { \
        void *__block = __real_##__allocate(__size); \
        return __block ? __builtin_memset(__block, __GRADER_FILL, __size < 4096 ? __size : 4096) : __block; \
    }

__GRADER_FILLED(malloc)
#ifdef __cplusplus
/* `new` and `new[]`. */
__GRADER_FILLED(_Znwm)
__GRADER_FILLED(_Znam)
#endif

__GRADER_SHARED __attribute__((__noinline__)) void *__grader_next_frame(void) {
    return __builtin_frame_address(0);
}

int __real_main(int, char **, char **);

/* Fills the stack that `main` is about to use, for the compilers that cannot fill each variable. */
__GRADER_SHARED __attribute__((__no_sanitize_address__)) int __wrap_main(int __count, char **__words, char **__env) {
    volatile unsigned long *__top = (unsigned long *) __grader_next_frame();
    int __at, __status;
    for (__at = -8192; __at < 0; __at++) __top[__at] = ~0UL / 0xff * __GRADER_FILL;
    __status = __real_main(__count, __words, __env);
    /* What a `void main` seems to return is whatever it last worked out. */
    return __GRADER_MAIN_IS_VOID ? 0 : __status;
}

#ifdef __cplusplus
}
#endif
