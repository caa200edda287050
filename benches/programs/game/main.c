/* Trabalho 2 - Terra Media - Joao Pedro */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ctype.h>
#include <time.h>

char linha[256];

void ler() {
    int c, n = 0;
    fflush(stdout);
    while ((c = getchar()) != EOF && c != '\n')
        if (n < 255) linha[n++] = toupper(c);
    linha[n] = '\0';
}

int main() {
    int notas[6] = {100, 50, 20, 10, 5, 1};
    int fase = 0, i, valor, soma;
    char ultima = '?';
    time_t ini, fim;

    puts("Bem-vindo a Terra Media! Passe por dez desafios para destruir o Um Anel.");
    puts("Aperte ENTER para comecar");
    ler();
    time(&ini);
    srand((unsigned) ini);

    while (fase++ < 10) {
        switch (rand() % 3) {
            case 0: /* vogal */
                printf("Gollum apareceu! Digite uma vogal diferente da anterior: ");
                ler();
                if (strlen(linha) != 1 || strspn(linha, "AEIOU") != 1 || linha[0] == ultima) goto perdeu;
                ultima = linha[0];
                break;
            case 1: /* frase */
                printf("Gandalf apareceu! Digite a frase dele em ingles: ");
                ler();
                if (strcmp(linha, "YOU SHALL NOT PASS")) goto perdeu;
                break;
            case 2: /* dinheiro */
                valor = rand() % 1000 + 1;
                printf("Smaug apareceu! Pague exatamente US$ %d,00\n", valor);
                for (i = soma = 0; i < 6; i++) {
                    printf("Quantas notas de %d? ", notas[i]);
                    ler();
                    soma += notas[i] * atoi(linha);
                }
                if (soma != valor) goto perdeu;
        }
        printf("Certo! %d%% do caminho.\n\n", fase * 10);
    }
    time(&fim);
    i = fim - ini;
    printf("Parabens, voce venceu! Tempo: %02d:%02d:%02d\n", i / 3600, i / 60 % 60, i % 60);
    return 0;

perdeu:
    puts("Errou! Voce perdeu.");
    return 0;
}
