/* Put after the student's file: what the cases may use without including it. */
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
