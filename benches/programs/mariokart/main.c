#include <ctype.h>
#include <stdio.h>
#include <string.h>

static int count(const char *text, const char *item) {
    int found = 0;
    for (; (text = strstr(text, item)); text++) found++;
    return found;
}

int main(void) {
    char letters[100] = "";
    int length = 0, c;
    printf("Enter: ");
    while ((c = getchar()) != '\n' && c != EOF)
        if (c != ' ' && length < 99) letters[length++] = tolower(c);
    int lead = count(letters, "star") - count(letters, "shell");
    puts(lead > 0 ? "INVINCIBLLLLE!" : lead < 0 ? "CRASH!" : "Just drive.");
    return 0;
}
