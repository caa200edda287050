package grader.runtime;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Sleeps that cost nothing.
 *
 * <p>The clock jumps to the end of the earliest sleep when no thread can run. A thread that waits for input
 * counts as running, so one that ticks off seconds beside it does not run ahead: it catches up when the line comes.
 */
final class Sleeps {
    private static final long POLL_MILLIS = 2;
    private static final long LONGEST_NANOS = TimeUnit.DAYS.toNanos(365);
    /** How long input is held up, once, for a thread that neither sleeps nor ends. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final List<Sleeper> SLEEPERS = new ArrayList<>();
    private static boolean reading;
    private static boolean graderMayMoveClock;
    private static boolean hasEverBusyThread;

    private Sleeps() {}

    private static final class Sleeper {
        final Thread thread = Thread.currentThread();
        boolean asleep;
        long deadline;
        /** How far the clock had gone past its last deadline when it woke. */
        long late;
    }

    static void sleep(long nanos) throws InterruptedException {
        if (nanos < 0) {
            throw new IllegalArgumentException("timeout value is negative");
        } else if (Thread.interrupted()) {
            throw new InterruptedException("sleep interrupted");
        }
        synchronized (SLEEPERS) {
            Sleeper me = currentSleeper();
            me.deadline = Steering.peekClock() - me.late + Math.min(nanos, LONGEST_NANOS);
            me.asleep = true;
            try {
                while (graderMayMoveClock || Steering.peekClock() < me.deadline) {
                    if (!reading && isNext(me) && !me.thread.isInterrupted()) {
                        Steering.spend(me.deadline - Steering.peekClock());
                    } else {
                        SLEEPERS.wait(reading ? 0 : POLL_MILLIS);
                    }
                }
                me.late = Steering.peekClock() - me.deadline;
            } finally {
                me.asleep = false;
                SLEEPERS.notifyAll();
            }
        }
    }

    static InputStream catchingUpAfter(InputStream input) {
        return new FilterInputStream(input) {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                synchronized (SLEEPERS) {
                    reading = true;
                    awaitOthers();
                    graderMayMoveClock = true;
                }
                try {
                    return super.read(bytes, offset, length);
                } finally {
                    synchronized (SLEEPERS) {
                        graderMayMoveClock = false;
                        SLEEPERS.notifyAll();
                        awaitOthers();
                        reading = false;
                        SLEEPERS.notifyAll();
                    }
                }
            }
        };
    }

    private static void awaitOthers() {
        long start = System.nanoTime();
        try {
            while (!hasEverBusyThread && anotherIsBusy()) {
                SLEEPERS.wait(POLL_MILLIS);
                hasEverBusyThread = System.nanoTime() - start > PATIENCE_NANOS;
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static boolean isNext(Sleeper me) {
        for (Sleeper other : SLEEPERS) {
            if (other.asleep && other.deadline < me.deadline) {
                return false;
            }
        }
        return !anotherIsBusy();
    }

    private static boolean anotherIsBusy() {
        Thread[] threads = new Thread[2 * Launcher.THREADS.activeCount()];
        for (int index = Launcher.THREADS.enumerate(threads) - 1; index >= 0; index--) {
            Thread thread = threads[index];
            // The JVM's last thread seems to run while it waits for the others to end.
            if (thread != Thread.currentThread() && !thread.getName().equals("DestroyJavaVM") && isBusy(thread)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isBusy(Thread thread) {
        for (Sleeper sleeper : SLEEPERS) {
            if (sleeper.thread == thread && sleeper.asleep) {
                return sleeper.deadline <= Steering.peekClock() || thread.isInterrupted();
            }
        }
        Thread.State state = thread.getState();
        return state == Thread.State.RUNNABLE || state == Thread.State.BLOCKED;
    }

    private static Sleeper currentSleeper() {
        for (Sleeper sleeper : SLEEPERS) {
            if (sleeper.thread == Thread.currentThread()) {
                return sleeper;
            }
        }
        Sleeper sleeper = new Sleeper();
        SLEEPERS.add(sleeper);
        return sleeper;
    }
}
