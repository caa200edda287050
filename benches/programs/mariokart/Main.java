import java.util.Scanner;

public class Main {
    static int count(String text, String item) {
        return (text.length() - text.replace(item, "").length()) / item.length();
    }

    public static void main(String[] args) {
        System.out.print("Enter: ");
        String letters = new Scanner(System.in).nextLine().toLowerCase().replace(" ", "");
        int lead = count(letters, "star") - count(letters, "shell");
        System.out.println(lead > 0 ? "INVINCIBLLLLE!" : lead < 0 ? "CRASH!" : "Just drive.");
    }
}
