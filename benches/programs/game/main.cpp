// Middle Earth with inheritance (we just learned it)
#include <chrono>
#include <iomanip>
#include <iostream>
#include <random>
#include <set>
#include <string>

std::mt19937 rng{std::random_device{}()};
int between(int a, int b) { return std::uniform_int_distribution<int>(a, b)(rng); }

std::string prompt(const std::string& p) {
    std::cout << p << std::flush;
    std::string s;
    std::getline(std::cin, s);
    for (char& c : s) c = std::tolower((unsigned char)c);
    return s;
}

struct Character { virtual bool challenge() = 0; };

struct Gollum : Character {
    std::set<char> used; // every vowel so far, emptied down to one when all five are gone
    bool challenge() override {
        std::string s = prompt("<< Gollum >> \"A vowel we hasn't had yet!\" ");
        if (s.size() != 1 || std::string("aeiou").find(s[0]) == std::string::npos) return false;
        if (!used.insert(s[0]).second) return false;
        if (used.size() == 5) {
            used = {s[0]};
            std::cout << "He forgets all the vowels but that one.\n";
        }
        return true;
    }
};

struct Gandalf : Character {
    bool challenge() override { return prompt("<< Gandalf >> \"What did I tell the Balrog?\" ") == "you shall not pass"; }
};

struct Smaug : Character {
    int hoard = between(1, 1000); // drawn once a game
    bool challenge() override {
        std::cout << "<< Smaug >> \"Bring me $" << hoard << ", thief. I give no change.\"\n";
        int sum = 0;
        for (int b : {100, 50, 20, 10, 5, 1})
            sum += b * std::atoi(prompt("  count of $" + std::to_string(b) + " notes: ").c_str());
        return sum == hoard;
    }
};

int main() {
    Gollum a; Gandalf b; Smaug c;
    Character* cast[] = {&a, &b, &c};
    std::cout << "Welcome, burglar! Outwit ten characters and the Arkenstone is yours.\n";
    prompt("Press Enter to begin. ");
    auto t0 = std::chrono::steady_clock::now();
    for (int i = 1; i <= 10; ++i) {
        if (!cast[between(0, 2)]->challenge()) {
            std::cout << "Your quest has failed. You did not win.\n";
            return 0;
        }
        if (i < 10) prompt("Well done. Press Enter to walk on. ");
    }
    auto s = std::chrono::duration_cast<std::chrono::seconds>(std::chrono::steady_clock::now() - t0).count();
    std::cout << "The Arkenstone is yours, you won!\nTime " << std::setfill('0') << std::setw(2) << s / 60 << ':' << std::setw(2) << s % 60 << '\n';
}
