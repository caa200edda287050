# Tierra Media - Practica 4
# Autora: Lucia
import random
from datetime import datetime

BILLETES = [100, 50, 20, 10, 5, 1]


def gollum(anterior):
    """Devuelve la vocal si sirve, o None si no."""
    print("Gollum sale de su cueva.")
    letra = input("Dale una vocal (distinta de la que le diste la ultima vez): ").strip().lower()
    if letra in ("a", "e", "i", "o", "u") and letra != anterior:
        return letra
    return None


def gandalf():
    print("Gandalf bloquea el puente.")
    return input("Grita YOU SHALL NOT PASS: ").strip().upper() == "YOU SHALL NOT PASS"


def smaug():
    deuda = random.randint(1, 1000)
    print(f"Smaug despierta y exige {deuda} dólares, ni más ni menos.")
    suma = 0
    for b in BILLETES:
        try:
            suma += b * int(input(f"¿Cuántos billetes de {b}? "))
        except ValueError:
            return False
    return suma == deuda


print("¡Bienvenido a la Tierra Media!")
print("Debes superar diez encuentros para llevar el anillo hasta Mordor.")
input("Pulsa Intro para comenzar...")
inicio = datetime.now()  # aqui arranca el reloj
vocal = None
for ronda in range(1, 11):
    print(f"\n~~ Ronda {ronda} ~~")
    quien = random.choice("abc")
    if quien == "a":
        vocal = gollum(vocal)
        bien = vocal is not None
    elif quien == "b":
        bien = gandalf()
    else:
        bien = smaug()
    if not bien:
        print("Respuesta incorrecta. Has perdido.")
        break
    print("Puedes seguir.")
else:
    # solo se llega aqui si no hubo break
    print("¡Has ganado! Duración de la partida:", datetime.now() - inicio)
