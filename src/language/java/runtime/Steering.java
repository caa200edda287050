package grader.runtime;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The file of words through which the grader supplies a seed, a clock and single draws. */
final class Steering {
    // The grader fills in the numbers.
    private static final int SEED = Integer.parseInt("@SEED@");
    private static final int EPOCH = Integer.parseInt("@EPOCH@");
    private static final int PASSED = Integer.parseInt("@PASSED@");
    private static final int SPENT = Integer.parseInt("@SPENT@");
    private static final int DRAW_COUNT = Integer.parseInt("@DRAW_COUNT@");
    private static final int FIRST_SLOT = Integer.parseInt("@FIRST_SLOT@");
    private static final int SLOTS = Integer.parseInt("@SLOTS@");
    private static final int SLOT_WORDS = Integer.parseInt("@SLOT_WORDS@");
    private static final long READING_NANOS = 1_000_000;
    private static final long GOLDEN_GAMMA = 0x9e3779b97f4a7c15L;

    private static RandomAccessFile file;
    private static long[] initial;
    private static long spent;
    private static long seeds;
    private static long readings;
    private static int draws;

    private Steering() {}

    static synchronized void open(String path) throws IOException {
        file = new RandomAccessFile(path, "rw");
        initial = new long[FIRST_SLOT + SLOTS * SLOT_WORDS];
        read(0, initial.length).asLongBuffer().get(initial);
        spent = initial[SPENT];
        seeds = 0;
        readings = 0;
        draws = 0;
    }

    static synchronized void close() throws IOException {
        file.close();
    }

    /** For a generator that the program leaves unseeded. */
    static synchronized long freshSeed() {
        return mixed(initial[SEED] + ++seeds * GOLDEN_GAMMA);
    }

    /** Records a value in {@code 0..bound}, and gives it back unless the grader has forced another. */
    static synchronized long draw(long bound, long natural) {
        if (draws == SLOTS) {
            return natural;
        }
        int slot = FIRST_SLOT + SLOT_WORDS * draws++;
        long forced = initial[slot] - 1;
        long value = forced == -1 ? natural : Long.compareUnsigned(forced, bound) < 0 ? forced : bound - 1;
        write(slot + 1, bound, value);
        write(DRAW_COUNT, draws);
        return value;
    }

    /** Nanoseconds since the epoch. */
    static synchronized long peekClock() {
        return initial[EPOCH] + read(PASSED, 1).getLong() + spent;
    }

    /** Each reading takes a moment, so that a loop which watches the clock ends. */
    static synchronized long readClock() {
        spend(READING_NANOS + Math.floorMod(mixed(initial[SEED] - ++readings * GOLDEN_GAMMA), READING_NANOS / 4));
        return peekClock();
    }

    static synchronized void spend(long nanos) {
        spent += nanos;
        write(SPENT, spent);
    }

    /** The finalizer of SplitMix64. */
    private static long mixed(long value) {
        value = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
        value = (value ^ (value >>> 27)) * 0x94d049bb133111ebL;
        return value ^ (value >>> 31);
    }

    private static ByteBuffer words(int count) {
        return ByteBuffer.allocate(count * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static ByteBuffer read(int word, int count) {
        ByteBuffer buffer = words(count);
        try {
            file.seek((long) word * Long.BYTES);
            file.readFully(buffer.array());
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
        return buffer;
    }

    private static void write(int word, long... values) {
        ByteBuffer buffer = words(values.length);
        for (long value : values) {
            buffer.putLong(value);
        }
        try {
            file.seek((long) word * Long.BYTES);
            file.write(buffer.array());
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
