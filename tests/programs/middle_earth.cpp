// A correct game that reads word by word where it can. The tests edit it.
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <random>
#include <string>

int roll(int sides) { return rand() % sides + 1; }

std::string lowered(std::string text) {
    for (char &letter : text) letter = tolower(letter);
    return text;
}

int main() {
    srand(time(nullptr));
    std::string line, last;
    std::cout << "Welcome! Ten bridges lie ahead.\nPress Enter to start. ";
    std::getline(std::cin, line);
    auto began = std::chrono::steady_clock::now();
    for (int bridge = 0; bridge < 10; bridge++) {
        int keeper = roll(3);
        bool fine;
        if (keeper == 1) {
            std::cout << "Gollum wants a new vowel: ";
            std::cin >> line;
            line = lowered(line);
            fine = line.size() == 1 && line.find_first_of("aeiou") == 0 && line != last;
            last = line;
        } else if (keeper == 2) {
            std::cout << "Gandalf wants his words: ";
            std::getline(std::cin >> std::ws, line);
            fine = lowered(line) == "you shall not pass";
        } else {
            int owed = roll(1000);
            std::cout << "Smaug wants " << owed << " coins.\n";
            for (int bill : {100, 50, 20, 10, 5, 1}) {
                int count = 0;
                std::cout << bill << "s: ";
                std::cin >> count;
                owed -= count * bill;
            }
            fine = owed == 0;
        }
        if (!fine) {
            std::cout << "You fall. Game over.\n";
            return 0;
        }
    }
    std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
    std::cout << "You won in " << took.count() << " seconds.\n";
}
