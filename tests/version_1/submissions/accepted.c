#include <stdio.h>
// Doubles a number.
int main(void) { int n; scanf("%d", &n); printf("%d\n", 2 * n); }
