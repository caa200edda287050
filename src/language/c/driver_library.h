/* Put after the student's file: what the cases may use without including it, and how an exception is told. */
#undef main
#pragma GCC diagnostic ignored "-Wunused-variable"
#pragma GCC diagnostic ignored "-Wunused-result"

#if !defined __cplusplus && !GRADER_MANY
#define GRADER_USING
#define printf __builtin_printf
#elif !defined __cplusplus
#define GRADER_USING
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#elif !GRADER_MANY
#define GRADER_USING using std::cout; using std::endl; using std::boolalpha;
#include <cstdio>
#include <iostream>
#else
#define GRADER_USING using namespace std;
#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <iomanip>
#include <iostream>
#include <map>
#include <memory>
#include <set>
#include <sstream>
#include <vector>
#endif

#ifdef __cplusplus
#include <cxxabi.h>
#include <stdexcept>
#include <typeinfo>

template <class GraderType> static void grader_name_if(void *grader_file, const char *grader_name) {
    try {
        throw;
    } catch (const GraderType &) {
        grader_fprintf(grader_file, ",\"%s\"", grader_name);
    } catch (...) {
    }
}

/* Called while the exception is being handled. */
static void grader_tell_exception(void *grader_file) {
    const char *grader_message = "", *grader_type = abi::__cxa_current_exception_type()->name();
    try {
        throw;
    } catch (const std::exception &grader_error) {
        grader_message = grader_error.what();
    } catch (...) {
    }
    grader_fprintf(grader_file, "{\"raised\":{\"is_in_case\":false,\"message\":\"");
    for (; *grader_message; grader_message++) {
        unsigned char grader_byte = *grader_message;
        bool grader_is_plain = grader_byte >= ' ' && grader_byte != '"' && grader_byte != '\\';
        grader_fprintf(grader_file, grader_is_plain ? "%c" : "\\u%04x", grader_byte);
    }
    grader_fprintf(grader_file, "\",\"types\":[\"%s\"", abi::__cxa_demangle(grader_type, 0, 0, 0));
    grader_name_if<std::invalid_argument>(grader_file, "std::invalid_argument");
    grader_name_if<std::out_of_range>(grader_file, "std::out_of_range");
    grader_name_if<std::logic_error>(grader_file, "std::logic_error");
    grader_name_if<std::runtime_error>(grader_file, "std::runtime_error");
    grader_name_if<std::exception>(grader_file, "std::exception");
    grader_fprintf(grader_file, "]}}");
    grader_fclose(grader_file);
}
#endif
