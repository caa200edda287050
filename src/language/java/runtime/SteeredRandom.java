package grader.runtime;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/** Gives the very numbers that {@link Random} would, and tells the grader of each, which may force another. */
@SuppressWarnings("serial")
public class SteeredRandom extends Random {
    private static final long INTS = 1L << 32;
    private static final long DOUBLES = 1L << 53;
    private static final long FLOATS = 1L << 24;

    /** Shares our state, so that what the library does inside one call counts as one draw. */
    private final Random natural = new Random(0) {
        @Override
        protected int next(int bits) {
            return SteeredRandom.this.next(bits);
        }
    };

    public SteeredRandom() {
        this(Steering.freshSeed());
    }

    public SteeredRandom(long seed) {
        super(seed);
    }

    @Override
    public int nextInt() {
        return (int) Steering.draw(INTS, Integer.toUnsignedLong(natural.nextInt()));
    }

    @Override
    public int nextInt(int bound) {
        return (int) Steering.draw(bound, natural.nextInt(bound));
    }

    @Override
    public boolean nextBoolean() {
        return Steering.draw(2, natural.nextBoolean() ? 1 : 0) == 1;
    }

    @Override
    public double nextDouble() {
        return (double) Steering.draw(DOUBLES, (long) (natural.nextDouble() * DOUBLES)) / DOUBLES;
    }

    @Override
    public float nextFloat() {
        return (float) Steering.draw(FLOATS, (long) (natural.nextFloat() * FLOATS)) / FLOATS;
    }

    @Override
    public IntStream ints(int origin, int bound) {
        return ints(Long.MAX_VALUE, origin, bound);
    }

    @Override
    public IntStream ints(long count, int origin, int bound) {
        return natural.ints(count, origin, bound)
            .map(value -> (int) (origin + Steering.draw((long) bound - origin, (long) value - origin)));
    }

    // Random has the rest only since Java 17. Its streams draw in the same way in every version.

    public int nextInt(int origin, int bound) {
        return ints(1, origin, bound).sum();
    }

    public long nextLong(long bound) {
        return nextLong(0, bound);
    }

    public long nextLong(long origin, long bound) {
        return origin + Steering.draw(bound - origin, natural.longs(1, origin, bound).sum() - origin);
    }

    public double nextDouble(double bound) {
        return nextDouble(0, bound);
    }

    public double nextDouble(double origin, double bound) {
        if (!(origin < bound)) {
            throw new IllegalArgumentException("bound must be greater than origin");
        }
        return Math.min(nextDouble() * (bound - origin) + origin, Math.nextDown(bound));
    }

    /** Stands in for the library's class of this name, as do the next two. */
    public static final class ThreadLocalRandom extends SteeredRandom {
        private static final ThreadLocalRandom SHARED = new ThreadLocalRandom();

        private ThreadLocalRandom() {}

        public static ThreadLocalRandom current() {
            return SHARED;
        }
    }

    public static final class SplittableRandom extends SteeredRandom {
        public SplittableRandom() {}

        public SplittableRandom(long seed) {
            super(seed);
        }

        public SplittableRandom split() {
            return new SplittableRandom(nextLong());
        }
    }

    /** A seed only adds to its entropy, so no seed makes it repeat. */
    public static class SecureRandom extends SteeredRandom {
        public SecureRandom() {}

        public SecureRandom(byte[] seed) {}

        public static SecureRandom getInstance(String algorithm) {
            return new SecureRandom();
        }

        public static SecureRandom getInstanceStrong() {
            return new SecureRandom();
        }

        public static byte[] getSeed(int length) {
            return new SecureRandom().generateSeed(length);
        }

        public byte[] generateSeed(int length) {
            byte[] seed = new byte[length];
            nextBytes(seed);
            return seed;
        }

        @Override
        public void setSeed(long seed) {
            super.setSeed(seed + Steering.freshSeed());
        }

        public void setSeed(byte[] seed) {
            setSeed(Arrays.hashCode(seed));
        }
    }
}
