#include <iostream>
#include <string>
#include <cctype>

using namespace std;

int count(const string &text, const string &item) {
    int found = 0;
    for (size_t at = text.find(item); at != string::npos; at = text.find(item, at + 1)) found++;
    return found;
}

int main() {
    string sentence, letters;
    cout << "Enter: ";
    getline(cin, sentence);
    for (char c : sentence)
        if (c != ' ') letters += tolower(c);
    int lead = count(letters, "star") - count(letters, "shell");
    cout << (lead > 0 ? "INVINCIBLLLLE!" : lead < 0 ? "CRASH!" : "Just drive.") << endl;
}
