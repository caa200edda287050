import java.util.Random;
import java.util.Scanner;

public class Quiz {
    public static void main(String[] args) {
        Scanner keyboard = new Scanner(System.in);
        Random dice = new Random();
        int score = 0;
        for (int i = 0; i < 5; i++) {
            int a = dice.nextInt(10) + 1, b = dice.nextInt(10) + 1, kind = dice.nextInt(3);
            System.out.println("What is " + a + new String[] {" plus ", " minus ", " times "}[kind] + b + "?");
            boolean isRight = keyboard.nextInt() == new int[] {a + b, a - b, a * b}[kind];
            System.out.println(isRight ? "That is correct." : "That is incorrect.");
            score += isRight ? 1 : 0;
        }
        System.out.println("Score: " + score + " of 5");
    }
}
