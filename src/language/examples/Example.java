public class Example {
    static int twice(int number) {
        return 2 * number;
    }

    public static void main(String[] args) {
        int number = new java.util.Scanner(System.in).nextInt();
        System.out.print(twice(number));
        System.out.print(' ');
        System.out.println(new java.util.Random().nextInt());
    }
}
