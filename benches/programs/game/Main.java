import java.time.Duration;
import java.time.Instant;
import java.util.Scanner;
import java.util.concurrent.ThreadLocalRandom;

/** A walk to Mordor. Each foe is a constant of the enum. */
public class Main {
    enum Foe { GOLLUM, GANDALF, SMAUG }

    static Scanner kb = new Scanner(System.in);
    static String previous = "";

    static boolean meet(Foe f) {
        switch (f) {
            case GOLLUM:
                System.out.print("Feed him a single vowel. He hates the same one twice running.\n> ");
                String v = kb.nextLine().trim().toUpperCase();
                if (!v.matches("[AEIOU]") || v.equals(previous)) return false;
                previous = v;
                return true;
            case GANDALF:
                System.out.print("Say what he said to the Balrog.\n> ");
                return kb.nextLine().trim().equalsIgnoreCase("you shall not pass");
            default:
                int toll = ThreadLocalRandom.current().nextInt(1, 1001);
                System.out.printf("After 171 years on 3 piles of gold he wants $%,d from you, in 6 kinds of bills.%n", toll);
                String[] names = {"Hundreds", "Fifties", "Twenties", "Tens", "Fives", "Ones"};
                int[] worth = {100, 50, 20, 10, 5, 1};
                // count the toll down, it has to land on zero
                for (int i = 0; i < 6; i++) {
                    System.out.print(names[i] + "? ");
                    try {
                        toll -= worth[i] * Integer.parseInt(kb.nextLine().trim());
                    } catch (NumberFormatException e) {
                        return false;
                    }
                }
                return toll == 0;
        }
    }

    public static void main(String[] args) {
        System.out.println("Greetings, Ring-bearer! Ten foes stand between you and the fire. One slip and all is lost.");
        System.out.println("[ENTER] to set out");
        kb.nextLine();
        Instant begin = Instant.now();
        for (int left = 10; left > 0; left--) {
            Foe f = Foe.values()[ThreadLocalRandom.current().nextInt(3)];
            System.out.println("\nFoes remaining: " + left + ". Before you stands " + f + ".");
            if (!meet(f)) {
                System.out.println("You have been defeated. GAME OVER");
                System.exit(1);
            }
        }
        System.out.println("Victory is yours! Journey time: " + Duration.between(begin, Instant.now()));
    }
}
