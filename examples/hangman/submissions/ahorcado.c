#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

int main(void) {
    const char *palabras[] = {"python", "banana", "letter", "window", "jazz"};
    char otra = 's', letra;
    srand(time(NULL));
    while (otra == 's') {
        const char *palabra = palabras[rand() % 5];
        char vista[8] = "";
        int vidas = 6;
        memset(vista, '*', strlen(palabra));
        while (vidas > 0 && strchr(vista, '*')) {
            printf("%s\nDime una letra: ", vista);
            if (scanf(" %c", &letra) != 1) return 0;
            for (int i = 0; palabra[i]; i++)
                if (palabra[i] == letra) vista[i] = letra;
            if (!strchr(palabra, letra)) printf("La %c no vale. Te quedan %d.\n", letra, --vidas);
        }
        printf("%s\nOtra partida (s/n): ", vidas ? "Muy bien" : "Se acabo");
        if (scanf(" %c", &otra) != 1) return 0;
    }
}
